"""Results for other programs to read: one record each, and no colour."""

import os
import sys

import click

from localhyde.cli.hits import shown_path
from localhyde.inert import inert_line
from localhyde.search.results import Results

_SNIPPET = 160


def print_paths(results: Results, null: bool) -> None:
    """Only the form that ends in NUL can carry every name exactly, and a terminal never gets it raw."""
    for path in dict.fromkeys(shown_path(hit.path) for hit in results.hits):
        if null and not sys.stdout.isatty():
            sys.stdout.buffer.write(os.fsencode(path) + b"\0")
        else:
            click.echo(inert_line(path))


def print_lines(results: Results) -> None:
    """As grep and compilers do. Where the place is no line of the file, it leads the text."""
    for hit in results.hits:
        line = None if hit.passage.member or hit.passage.block.place else hit.line
        place = "" if line else f"[{hit.location}] "
        click.echo(inert_line(f"{shown_path(hit.path)}:{line or 1}:{place}{hit.snippet(_SNIPPET)[0]}"))
