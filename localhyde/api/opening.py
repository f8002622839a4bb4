"""From a folder to the index that covers it."""

import os
from collections.abc import Sequence
from pathlib import Path

from localhyde.api.index import Index
from localhyde.api.searcher import Searcher
from localhyde.errors import InputError
from localhyde.indexing.encoders import encoder_for, named_encoder
from localhyde.indexing.update import why_left_out
from localhyde.store.locating import delete_index, index_file, index_files
from localhyde.store.store import Store

Folder = str | os.PathLike[str]


def _resolved(folder: Folder) -> Path:
    return Path(folder).expanduser().resolve()


def indexed_root(folder: Folder) -> Path | None:
    """The nearest folder, this one or a parent, whose index covers it."""
    folder = _resolved(folder)
    for root in (folder, *folder.parents):
        if index_file(root).exists():
            if root == folder:
                return root
            store = Store(index_file(root))
            try:
                if not why_left_out(store, root, folder.relative_to(root).as_posix()):
                    return root
            finally:
                store.close()
    return None


def known_folders() -> list[Path]:
    folders = []
    for path in index_files():
        store = Store(path)
        folders.append(store.get("folder"))
        store.close()
    return sorted(Path(os.fsdecode(folder)) for folder in folders if folder)


def open(folder: Folder = ".", *, encoder: str | None = None, rebuild: bool = False) -> Index:
    """Open the nearest index that covers a folder, or start an empty one. `update` fills it.

    `encoder` names the one for a new index. `rebuild` discards the folder's own index first.
    """
    folder = _resolved(folder)
    if not folder.is_dir() and (rebuild or not index_file(folder).exists()):
        problem = "is a file, not a folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. Name a folder to search.")
    if encoder:
        named_encoder(encoder)
    if rebuild:
        delete_index(index_file(folder))
    root = folder if rebuild else indexed_root(folder) or folder
    index = Index(Store(index_file(root)), root, folder, encoder)
    if encoder:
        try:
            encoder_for(index.scopes[0].store, encoder)
        except BaseException:
            index.close()
            raise
    return index


def across(indexes: Sequence[Index]) -> Searcher:
    """Search several open indexes as one. A folder that lies inside another of them counts once."""
    outermost: list[Index] = []
    for index in sorted(indexes, key=lambda index: index.folder):
        if not any(_covers(other, index.folder) for other in outermost):
            outermost.append(index)
    return Searcher([scope for index in outermost for scope in index.scopes])


def _covers(index: Index, folder: Path) -> bool:
    if not folder.is_relative_to(index.folder):
        return False
    relative = folder.relative_to(index.root).as_posix()
    return folder == index.folder or not why_left_out(index.scopes[0].store, index.root, relative)
