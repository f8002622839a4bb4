"""Writes commands.md from each command's --help."""

from collections.abc import Iterator
from pathlib import Path

import click

from localhyde.cli.entry import cli

PAGE = Path(__file__).with_name("commands.md")
_HEAD = "# Commands\n\n`make docs` writes this page from `--help`.\n"


def contexts(
    command: click.Command, name: str = "localhyde", parent: click.Context | None = None
) -> Iterator[tuple[str, click.Context]]:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield context.command_path, context
    for word, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from contexts(inner, word, context)


def reference() -> str:
    sections = (f"## {name}\n\n```text\n{context.get_help()}\n```\n" for name, context in contexts(cli))
    return "\n".join([_HEAD, *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
