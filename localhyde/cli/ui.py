"""`localhyde [FOLDER]`."""

from pathlib import Path

import click

from localhyde.cli.steering import device_option, folder_argument


@click.command()
@folder_argument
@device_option(telling=False)
def ui(folder: Path | None) -> None:
    """Open the terminal UI. The word `ui` may be left out."""
    from localhyde.tui import run

    run(folder)
