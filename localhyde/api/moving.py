"""Linking a moved folder to its index again."""

import os
from contextlib import closing

from localhyde.api.opening import Folder, resolved
from localhyde.errors import InputError
from localhyde.indexing.update import record_place
from localhyde.store import contents, labels, lifecycle
from localhyde.store.locating import index_file


def relink(old: Folder, new: Folder, *, passphrase: str | None = None) -> None:
    """Give the index of `old` to `new`, with those of its subfolders. Nothing is embedded again."""
    source, target = resolved(old), resolved(new)
    if not index_file(source).exists():
        raise InputError(f"{source} has no index. `localhyde status --all` lists the indexes.")
    if not target.is_dir():
        raise InputError(f"{target} is not a folder. Name the place that the folder has moved to.")
    # The folder's own index goes last, so that the same command finishes a run that was stopped.
    inner = [label.folder for label in labels.labels() if source in label.folder.parents]
    moves = [(folder, target / folder.relative_to(source)) for folder in [*inner, source]]
    for _, place in moves:
        if index_file(place).exists():
            raise InputError(f"{place} has an index already. Run `localhyde forget` on it first.")
    store = lifecycle.open_store(source, passphrase)
    with closing(store), store.reading() as sql:
        files = list(contents.paths(sql))
    if files and not any(os.path.lexists(target / file) for file in files):
        raise InputError(f"{target} holds none of the files of {source}. Name the folder's new place.")
    for folder, place in moves:
        lifecycle.move(folder, place)
        if place.is_dir():
            record_place(place)
