"""`localhyde index`."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from localhyde.cli.steering import device_option, folder_argument, ignore_option
from localhyde.cli.terminal import counted, is_interactive, progress, tell
from localhyde.cli.unlocking import open_index
from localhyde.errors import FolderAbsentError, IndexBusyError, InputError
from localhyde.inference.devices import placements
from localhyde.progress import Progress

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.indexing.update import Update


@click.command()
@folder_argument
@click.option("--watch", is_flag=True, help="Keep running, and follow every change.")
@click.option("--encoder", metavar="NAME", help="The encoder for a new index.")
@click.option("--encrypt", is_flag=True, help="Protect the index, new or not, with a passphrase.")
@click.option("--allow-plain", is_flag=True, help="Accept a plain index for a folder on another file system.")
@click.option("--rebuild", is_flag=True, help="Empty the index and build it again. Its settings stay.")
@click.option("--style", help="Remember this style, or your own instruction to the writer, for the folder.")
@ignore_option
@device_option()
def index(
    folder: Path | None,
    watch: bool,
    style: str | None,
    ignore: bool | None,
    **options: Any,
) -> None:
    """Bring a folder's index up to date, to the last vector."""
    from localhyde.api import opening
    from localhyde.cli.hits import tell_coverage

    here = Path.cwd()
    sweeping = not folder and Path.home().is_relative_to(here) and not opening.indexed_root(here)
    if sweeping and not (is_interactive() and click.confirm(f"Index all of {here}?", err=True)):
        raise InputError(f"{here} holds your whole home folder. To index it, name it: `localhyde index .`")
    with open_index(folder or here, **options) as opened:
        if ignore is not None:
            opened.use_ignore = ignore
        if style is not None:
            opened.style = style
        waited_out = (IndexBusyError, FolderAbsentError) if watch else ()
        with suppress(*waited_out), progress() as report:
            _tell_update(opened.update(report, seconds=0 if watch else None))
        status = opened.status()
        tell(
            f"{status.folder}: {counted(status.documents, 'document')}, "
            f"{counted(status.coverage.passages, 'passage')}, {'encrypted, ' * status.encrypted}"
            + (
                f"encoder {status.encoder}{''.join(f' on {each.device}' for each in placements())}."
                if status.encoder
                else "keywords only. `localhyde models fetch` adds the rest."
            )
        )
        tell_coverage(status.coverage, vectors_matter=False)
        if status.language_notice:
            tell(status.language_notice)
        if watch:
            _watch(opened)


def _watch(opened: "Index") -> None:
    from localhyde.api.index import WAITING_FOR_FOLDER, WAITING_FOR_TURN

    told: set[Progress] = set()

    def report(now: Progress) -> None:
        if now in {WAITING_FOR_FOLDER, WAITING_FOR_TURN} - told:
            told.add(now)
            tell(f"{now.step}.")

    tell("Watching for changes. Ctrl-C stops.")
    for update in opened.watch(threading.Event(), report):
        if told or update.read or update.removed or update.embedded:
            _tell_update(update)
        told.clear()


def _tell_update(update: "Update") -> None:
    tell(
        f"Read {counted(update.read, 'file')}, removed {update.removed:,}, "
        f"embedded {counted(update.embedded, 'passage')}."
    )
