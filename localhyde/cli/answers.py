"""An answer for people to read, printed as it comes."""

import shutil
import sys
from collections.abc import Iterable

import click

from localhyde.answering.answers import Answer, Source
from localhyde.cli.hits import shown_path, styled, tell_coverage
from localhyde.cli.terminal import tell
from localhyde.inert import inert_line


def print_answer(stages: Iterable[Answer], explain: bool) -> Answer:
    """Only checked claims reach standard output. A terminal also sees the draft, until it is checked."""
    printed = 0
    try:
        for answer in stages:
            for claim in answer.claims[printed:]:
                printed += 1
                _flash("")
                click.echo(f"{styled(claim.shown, bold=True)} [{printed}]")
            _flash(f"Unchecked: {answer.draft}" if answer.draft else f"{answer.stage.capitalize()}…")
    finally:
        _flash("")
    for gap in answer.gaps:
        click.echo(styled(gap, bold=True))
    for number, claim in enumerate(answer.claims, 1):
        _print_source(f"[{number}]", claim.source, with_quote=not claim.quoted)
    for source in answer.nearest:
        _print_source("Nearest, and perhaps worth reading:", source, with_quote=True)
    if explain:
        click.echo("\n".join(["", *map(inert_line, answer.explanation)]))
    return answer


def _print_source(label: str, source: Source, with_quote: bool) -> None:
    hit = source.hit
    click.echo(f"\n{label} {styled(shown_path(hit.path), fg='cyan')}  {styled(hit.location, dim=True)}")
    if with_quote:
        click.echo(f"    “{inert_line(source.quote)}”")


def _flash(text: str) -> None:
    """Overwrites the last one. It keeps to half the line, since a letter may be two cells wide."""
    if sys.stderr.isatty():
        room = shutil.get_terminal_size().columns // (1 if text.isascii() else 2) - 1
        shown = text if len(text) <= room else f"{text[:11]}…{text[12 - room :]}"
        click.echo(f"\r\x1b[K{styled(shown, dim=True)}", nl=False, err=True)


def tell_caveats(answer: Answer) -> None:
    for notice in answer.notices:
        tell(notice)
    tell_coverage(answer.coverage, vectors_matter=True)
