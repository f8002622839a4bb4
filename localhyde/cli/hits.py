"""Results for people to read."""

import os
from pathlib import Path

import click

from localhyde.api.searcher import Searcher
from localhyde.cli.terminal import counted, tell
from localhyde.inert import inert_line
from localhyde.inference.devices import placements
from localhyde.search.results import Coverage, Hit, Results

_SNIPPET = 220
_FOCUSED_HITS = 10


def styled(text: str, **style: bool | str) -> str:
    text = inert_line(text)
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)  # type: ignore[arg-type]


def shown_path(path: Path) -> str:
    shown = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f".{os.sep}{shown}" if shown.startswith("-") else shown  # Or the next program sees an option.


def print_results(searcher: Searcher, results: Results, explain: bool) -> None:
    if explain:
        for line in (*results.explanation, *map(str, placements())):
            click.echo(inert_line(line))
        for number, text in enumerate(results.hypotheses, 1):
            click.echo(styled(f"Hypothesis {number} (invented, not from your files): {text}", italic=True))
        click.echo()
    for place, hit in enumerate(results.hits, 1):
        _print_hit(place, searcher.focused(results, hit) if place <= _FOCUSED_HITS else hit, explain)


def _print_hit(place: int, hit: Hit, explain: bool) -> None:
    more = f" (+{len(hit.others)} more)" if hit.others else ""
    click.echo(f"{place}. {styled(shown_path(hit.path), fg='cyan')}  {styled(hit.location + more, dim=True)}")
    text, marks = hit.snippet(_SNIPPET)
    line, at = "   ", 0
    for start, end in marks:
        line += inert_line(text[at:start]) + styled(text[start:end], bold=True, fg="yellow")
        at = end
    click.echo(line + inert_line(text[at:]))
    if explain:
        click.echo(styled("   " + ", ".join(f"{arm} #{rank}" for arm, rank in hit.ranks.items()), dim=True))
    click.echo()


def tell_caveats(results: Results) -> None:
    if not results.hits:
        tell(
            "No hits."
            if results.coverage.passages
            else "No hits: the folder holds no text that can be searched."
        )
    elif results.weak:
        tell("These hits are weak: nothing in the folder looks relevant, and they are merely the nearest.")
    for notice in results.notices:
        tell(notice)
    tell_coverage(results.coverage, vectors_matter=results.mode != "keyword")


def tell_coverage(coverage: Coverage, *, vectors_matter: bool) -> None:
    if not coverage.complete:
        tell("The index is incomplete: not every file has been read. `localhyde index` finishes it.")
    if coverage.waiting and vectors_matter:
        tell(
            f"{coverage.waiting:,} of {counted(coverage.passages, 'passage')} still await vectors, "
            "and are found by keyword only. `localhyde index` finishes them."
        )
    if files := len({entry.path for entry in coverage.unsearched}):
        tell(f"{counted(files, 'file')} not searched, wholly or in part. `localhyde status` says why.")
    if coverage.ignored:
        tell(
            f"{counted(coverage.ignored, 'file')} ignored. --no-ignore takes in hidden and git-ignored ones."
        )
