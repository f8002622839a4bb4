"""`localhyde forget`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.terminal import counted, tell
from localhyde.cli.unlocking import unlocked
from localhyde.inert import inert_line

if TYPE_CHECKING:
    from localhyde.store.store import Store


@click.command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
@click.option("--undo", is_flag=True, help="Let a forgotten path back in.")
def forget(path: Path, undo: bool) -> None:
    """Erase a file, a subfolder or a whole index. Your own files are not touched."""
    from localhyde.api import forgetting

    if undo:
        forgetting.let_back_in(path)
        tell(inert_line(f"The next update takes {path} in again."))
        return
    done = forgetting.forget(path, unlock=_unlock)
    for folder in done.indexes:
        tell(inert_line(f"Deleted the index of {folder}."))
    if done.stays_out:
        tell(inert_line(f"Erased {counted(done.files, 'file')}. {path} stays out until `forget --undo`."))


def _unlock(root: Path) -> "Store":
    from localhyde.store.lifecycle import open_store

    return unlocked(lambda passphrase: open_store(root, passphrase))
