"""The index of one folder."""

import os
import threading
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Self

from localhyde.api.learning import Learner
from localhyde.api.status import Status, status_of, why
from localhyde.errors import FolderAbsentError, IndexBusyError, InputError, LocalhydeError
from localhyde.indexing.encoders import encoder_for
from localhyde.indexing.update import Update, update
from localhyde.progress import Progress, Reporter, silent
from localhyde.search.scope import Scope
from localhyde.store import labels, notes
from localhyde.store.graphs import has_unlinked_vectors
from localhyde.store.store import Store

_RETRY_SECONDS = 2
_SLICE_SECONDS = 10
WAITING_FOR_TURN = Progress("Waiting for another localhyde that is updating this index")
WAITING_FOR_FOLDER = Progress("Waiting for the folder, which is absent; its index is kept")


class Index(Learner):
    """Made by `localhyde.open`."""

    def __init__(self, store: Store, root: Path, folder: Path, encoder: str | None = None) -> None:
        within = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        super().__init__(Scope(store, root, within))
        self.folder = folder
        """What searches cover."""
        self.root = root
        """What the index covers: the folder, or a parent of it."""
        self.encrypted = store.encrypted
        if encoder:
            encoder_for(store, encoder)  # Refuses to mix the vectors of two encoders.
            store.set("preferred encoder", encoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def update(self, report: Reporter = silent, *, seconds: float | None = None) -> Update:
        """Make the index equal to the folder. `seconds` limits the embedding, and 0 loads no model."""
        return self._update(report, seconds)

    def _update(self, report: Reporter, seconds: float | None, changed: Collection[Path] = ()) -> Update:
        try:
            encoder = encoder_for(self._store)
        except LocalhydeError:
            if seconds != 0:
                raise
            encoder = None
        return update(self._store, self.root, encoder, report, seconds, changed)

    def watch(self, stop: threading.Event, report: Reporter = silent) -> Iterator[Update]:
        """Update now and after every change, until `stop` is set.

        It waits for another updater or an absent drive, and tells `report` so.
        """
        from localhyde.indexing.watching import changes

        for changed in changes(self.root, stop):
            # Embedding in slices lets edits in while a long backlog is worked off.
            while not stop.is_set():
                try:
                    done = self._update(report, _SLICE_SECONDS, changed)
                except FolderAbsentError:
                    report(WAITING_FOR_FOLDER)
                    break
                except IndexBusyError:
                    report(WAITING_FOR_TURN)
                    stop.wait(_RETRY_SECONDS)
                    continue
                yield done
                if not done.embedded or not (self.coverage().waiting or has_unlinked_vectors(self._store)):
                    break
                changed = set()

    def status(self) -> Status:
        return status_of(self.scopes[0], self.coverage())

    def why(self, path: str | os.PathLike[str]) -> str:
        """Why a path is or is not in the index."""
        full = Path(path).expanduser().absolute()
        full = full.parent.resolve() / full.name
        if not full.is_relative_to(self.root):
            raise InputError(f"{full} is outside {self.root}. Name a path inside the folder.")
        return why(self.scopes[0], full.relative_to(self.root).as_posix())

    @property
    def use_ignore(self) -> bool:
        """Whether hidden files and those that .gitignore excludes are left out. Remembered."""
        return labels.label_of(self.root).use_ignore

    @use_ignore.setter
    def use_ignore(self, value: bool) -> None:
        with labels.editing(self.root) as label:
            label.use_ignore = value

    @property
    def style(self) -> str | None:
        """A style's name or the user's own instruction, for searches that give none. Remembered."""
        style: str | None = self._store.get("style")
        return style

    @style.setter
    def style(self, value: str | None) -> None:
        self._store.set("style", value)

    def history(self) -> list[str]:
        """The queries given to `remember`, newest first."""
        return notes.history(self._store)

    def remember(self, query: str) -> None:
        notes.keep_query(self._store, query)
