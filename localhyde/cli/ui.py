"""`localhyde [FOLDER]`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
def ui(folder: Path | None) -> None:
    """Open the terminal UI. The word `ui` may be left out."""
    from localhyde.tui import run

    run(folder)
