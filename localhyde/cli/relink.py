"""`localhyde relink`."""

from pathlib import Path

import click

from localhyde.cli.terminal import tell
from localhyde.cli.unlocking import unlocked
from localhyde.inert import inert_line


@click.command()
@click.argument("old", type=click.Path(path_type=Path, readable=False))
@click.argument("new", type=click.Path(path_type=Path, readable=False))
def relink(old: Path, new: Path) -> None:
    """Link a folder that has moved from OLD to NEW to its index again."""
    from localhyde.api import moving

    unlocked(lambda passphrase: moving.relink(old, new, passphrase=passphrase))
    tell(inert_line(f"The index of {old} now belongs to {new}."))
