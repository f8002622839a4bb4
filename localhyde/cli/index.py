"""`localhyde index`."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.steering import ignore_option
from localhyde.cli.terminal import counted, is_interactive, progress, tell
from localhyde.errors import InputError

if TYPE_CHECKING:
    from localhyde.indexing.update import Update


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
@click.option("--watch", is_flag=True, help="Keep running, and follow every change.")
@click.option("--encoder", metavar="NAME", help="The encoder for a new index.")
@click.option("--rebuild", is_flag=True, help="Discard the index and build it again.")
@click.option("--style", help="Remember this style, or your own instruction to the writer, for the folder.")
@ignore_option
def index(
    folder: Path | None,
    watch: bool,
    encoder: str | None,
    rebuild: bool,
    style: str | None,
    ignore: bool | None,
) -> None:
    """Bring a folder's index up to date, to the last vector."""
    from localhyde.api import opening
    from localhyde.cli.hits import tell_coverage

    here = Path.cwd()
    sweeping = not folder and Path.home().is_relative_to(here) and not opening.indexed_root(here)
    if sweeping and not (is_interactive() and click.confirm(f"Index all of {here}?", err=True)):
        raise InputError(f"{here} holds your whole home folder. To index it, name it: `localhyde index .`")
    with opening.open(folder or here, encoder=encoder, rebuild=rebuild) as opened:
        if ignore is not None:
            opened.use_ignore = ignore
        if style is not None:
            opened.style = style
        with progress() as report:
            _tell_update(opened.update(report, seconds=0 if watch else None))
        status = opened.status()
        tell(
            f"{status.folder}: {counted(status.documents, 'document')}, "
            f"{counted(status.coverage.passages, 'passage')}, "
            + (
                f"encoder {status.encoder}."
                if status.encoder
                else "keywords only. `localhyde models fetch` adds the rest."
            )
        )
        tell_coverage(status.coverage, vectors_matter=False)
        if status.language_notice:
            tell(status.language_notice)
        if watch:
            tell("Watching for changes. Ctrl-C stops.")
            for update in opened.watch(threading.Event()):
                if update.read or update.removed or update.embedded:
                    _tell_update(update)


def _tell_update(update: "Update") -> None:
    tell(
        f"Read {counted(update.read, 'file')}, removed {update.removed:,}, "
        f"embedded {counted(update.embedded, 'passage')}."
    )
