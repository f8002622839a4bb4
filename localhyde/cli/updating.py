"""Opening the folder that a command names, and bringing its index up to date."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.terminal import is_interactive, progress, tell
from localhyde.cli.unlocking import open_index
from localhyde.errors import IndexBusyError, IndexUnwritableError, InputError

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.api.learning import Learner
    from localhyde.inference.installed import Model

EMBEDDING_SECONDS = 10


def open_named(folder: Path | None, *, existing: bool = False) -> "Index":
    """Without `existing`, a folder that the user named or confirms gets an index."""
    from localhyde.api import opening

    place = folder or Path.cwd()
    if place.expanduser().is_dir() and not opening.indexed_root(place):
        if existing:
            raise InputError(f"{place} has no index yet. Run `localhyde index` on it.")
        if not folder and not (is_interactive() and click.confirm(f"Index {place}?", err=True)):
            raise InputError(f"{place} has no index yet. To index it, name it: end the command with a dot.")
    return open_index(place)


@contextmanager
def open_collection(corpus: Path, encoder: "Model | None") -> Iterator["Learner"]:
    from localhyde.api.collections import indexed

    with ExitStack() as stack:
        with progress() as report:
            learner = stack.enter_context(indexed(corpus, encoder, report))
        yield learner


def update(index: "Index", seconds: float | None) -> None:
    try:
        with progress() as report:
            index.update(report, seconds=seconds)
    except IndexBusyError:
        tell("Another localhyde is updating this index, so it is searched as it stands.")
    except IndexUnwritableError as error:
        tell(f"{error}\nThe index is incomplete, and is searched as it stands.")
