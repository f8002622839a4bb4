"""Erasing a file, a subfolder or a whole index, and keeping it out."""

import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from localhyde.api.opening import Folder, known_folders, resolved
from localhyde.errors import IndexBusyError, InputError
from localhyde.indexing.fences import forgotten_part
from localhyde.indexing.removal import holds, remove
from localhyde.store import labels, lifecycle
from localhyde.store.locating import index_file
from localhyde.store.store import Store


@dataclass(frozen=True)
class Forgotten:
    indexes: list[Path]
    """The folders whose whole index was deleted."""
    files: int
    """How many were erased from the indexes that remain."""
    stays_out: bool


def _target(path: Folder) -> Path:
    """A link stands for itself, as it does in a walk, unless it leads to an indexed folder."""
    full = Path(os.path.normpath(Path(path).expanduser().absolute()))
    return resolved(full) if index_file(resolved(full)).exists() else full.parent.resolve() / full.name


def forget(
    path: Folder, *, passphrase: str | None = None, unlock: Callable[[Path], Store] | None = None
) -> Forgotten:
    """Erase a path, which need not exist, from every index. It stays out of them until `let_back_in`.

    Deleting a whole index needs no passphrase. `unlock` opens each index that is to be changed.
    """
    target = _target(path)
    unlock = unlock or partial(lifecycle.open_store, passphrase=passphrase)
    inner = {label.folder for label in labels.labels() if label.folder.is_relative_to(target)}
    if index_file(target).exists():  # Its label may be damaged.
        inner.add(target)
    whole = sorted(folder for folder in inner if index_file(folder).exists())
    with ExitStack() as stack:
        outer = [
            (root, target.relative_to(root).as_posix(), stack.enter_context(closing(unlock(root))))
            for root in known_folders()
            if root in target.parents
        ]
        known = os.path.lexists(target) or any(holds(store, relative) for _, relative, store in outer)
        if whole and not outer and target not in inner:  # A slip such as `forget ~` must not cost them all.
            raise InputError(f"{target} has no index, but {whole[0]} inside it has. Name that folder.")
        if not (inner or (outer and known) or forgotten_part(target)):
            raise InputError(f"No index holds {target}. `localhyde status --all` lists the indexes.")
        # Marked first: whatever happens next, no update takes the path in, and the next one erases it.
        for root, relative, _ in outer:
            with labels.editing(root) as label:
                label.forgotten = sorted({*label.forgotten, label.digest(relative)})
        for folder in sorted(inner):
            lifecycle.delete(folder)
        try:
            return Forgotten(whole, sum(remove(store, relative) for _, relative, store in outer), bool(outer))
        except IndexBusyError as error:
            raise IndexBusyError(
                f"{target} is kept out, but not erased until the next update. {error}"
            ) from error


def let_back_in(path: Folder) -> None:
    """Undo `forget`. The next update reads the path again."""
    target = _target(path)
    if not forgotten_part(target):
        raise InputError(f"{target} is not forgotten. `localhyde status PATH` says why a path is left out.")
    if above := forgotten_part(target.parent):
        raise InputError(f"{target} lies inside {above}, which is forgotten as a whole. Name that folder.")
    for each in labels.labels():
        if each.folder in target.parents:
            with labels.editing(each.folder) as label:
                digest = label.digest(target.relative_to(label.folder).as_posix())
                label.forgotten = [other for other in label.forgotten if other != digest]
