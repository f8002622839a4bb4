"""The index of one folder."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from localhyde.api.searcher import Searcher
from localhyde.api.status import Status, status_of, why
from localhyde.errors import IndexBusyError, InputError, LocalhydeError
from localhyde.indexing.encoders import encoder_for
from localhyde.indexing.update import Update, update
from localhyde.progress import Reporter, silent
from localhyde.search.scope import Scope
from localhyde.store import notes
from localhyde.store.store import Store

_RETRY_SECONDS = 2
_SLICE_SECONDS = 10


class Index(Searcher):
    """Made by `localhyde.open`."""

    def __init__(self, store: Store, root: Path, folder: Path, encoder: str | None = None) -> None:
        within = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
        super().__init__([Scope(store, root, within)])
        self.folder = folder
        """What searches cover."""
        self.root = root
        """What the index covers: the folder, or a parent of it."""
        self._store, self._wanted = store, encoder
        store.set("folder", os.fsencode(root))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def update(self, report: Reporter = silent, *, seconds: float | None = None) -> Update:
        """Make the index equal to the folder. `seconds` limits the embedding, and 0 loads no model."""
        try:
            encoder = encoder_for(self._store, self._wanted)
        except LocalhydeError:
            if seconds != 0:
                raise
            encoder = None
        return update(self._store, self.root, encoder, report, seconds)

    def watch(self, stop: threading.Event, report: Reporter = silent) -> Iterator[Update]:
        """Update now and after every change, until `stop` is set. Waits its turn behind another updater."""
        from localhyde.indexing.watching import changes

        for _ in changes(self.root, stop):
            # Embedding in slices lets edits in while a long backlog is worked off.
            while not stop.is_set():
                try:
                    done = self.update(report, seconds=_SLICE_SECONDS)
                except IndexBusyError:
                    stop.wait(_RETRY_SECONDS)
                    continue
                yield done
                if not done.embedded:
                    break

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
        return bool(self._store.get("use ignore", True))

    @use_ignore.setter
    def use_ignore(self, value: bool) -> None:
        self._store.set("use ignore", value)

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
