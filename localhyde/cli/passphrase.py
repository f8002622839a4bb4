"""`localhyde passphrase`."""

import sys
from pathlib import Path

import click

from localhyde.cli.terminal import is_interactive, tell
from localhyde.cli.unlocking import ask_new_passphrase, unlocked
from localhyde.inert import inert_line


@click.command()
@click.argument("folder", default=".", type=click.Path(path_type=Path, readable=False))
def passphrase(folder: Path) -> None:
    """Change the passphrase of an encrypted index.

    A script gives the old one in LOCALHYDE_PASSPHRASE, and the new one as a line of standard input.
    """
    from localhyde.api.opening import indexed_root, resolved
    from localhyde.api.protecting import change_passphrase, check_passphrase

    root = indexed_root(folder) or resolved(folder)
    old = unlocked(lambda given: check_passphrase(root, given))
    new = ask_new_passphrase(root) if is_interactive() else sys.stdin.readline().rstrip("\r\n")
    change_passphrase(root, new, passphrase=old)
    tell(inert_line(f"The index of {root} has its new passphrase."))
