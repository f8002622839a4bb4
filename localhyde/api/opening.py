"""From a folder to the index that covers it."""

import os
from collections.abc import Sequence
from pathlib import Path

from localhyde.api import protecting
from localhyde.api.index import Index
from localhyde.api.searcher import Searcher
from localhyde.confinement.passphrase import or_environment
from localhyde.errors import InputError
from localhyde.indexing.encoders import named_encoder
from localhyde.indexing.fences import FORGOTTEN, forgotten_part, why_left_out
from localhyde.store import lifecycle
from localhyde.store.labels import labels
from localhyde.store.locating import index_file

Folder = str | os.PathLike[str]


def resolved(folder: Folder) -> Path:
    return Path(folder).expanduser().resolve()


def indexed_root(folder: Folder) -> Path | None:
    """The nearest folder, this one or a parent, whose index covers it."""
    folder = resolved(folder)
    return next(
        (root for root in (folder, *folder.parents) if index_file(root).exists() and _covers(root, folder)),
        None,
    )


def known_folders() -> list[Path]:
    return [label.folder for label in labels() if index_file(label.folder).exists()]


def open(
    folder: Folder = ".",
    *,
    passphrase: str | None = None,
    encrypt: bool = False,
    allow_plain: bool = False,
    encoder: str | None = None,
    rebuild: bool = False,
) -> Index:
    """Open the nearest index that covers a folder, or start an empty one. `update` fills it.

    `passphrase` opens an encrypted index, and encrypts a new one. It defaults to LOCALHYDE_PASSPHRASE.
    `encrypt` makes sure that the folder's index is encrypted, new or not.
    `allow_plain` accepts a plain index for a folder on another file system, and is remembered.
    `encoder` names the one for a new index. `rebuild` empties the index first, and keeps its settings.
    """
    folder = resolved(folder)
    if not folder.is_dir() and (rebuild or not index_file(folder).exists()):
        problem = "is a file, not a folder" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {problem}. Name a folder to search.")
    if forgotten := forgotten_part(folder):
        raise InputError(f"{forgotten} is {FORGOTTEN}.")
    if encoder:
        named_encoder(encoder)
    given, passphrase = passphrase is not None, or_environment(passphrase)
    root = folder if rebuild and index_file(folder).exists() else indexed_root(folder) or folder
    encrypt = encrypt or (given and not allow_plain and not index_file(root).exists())
    if rebuild and index_file(root).exists():
        lifecycle.renew(root, passphrase)
    if encrypt:
        root = protecting.encrypted_root(root, folder, passphrase, encoder)
    else:
        protecting.as_it_is(root, passphrase, allow_plain)
    store = lifecycle.open_store(root, passphrase)
    try:
        return Index(store, root, folder, encoder)
    except BaseException:
        store.close()
        raise


def open_existing(root: Path, passphrase: str | None = None) -> Index:
    """For looking at an index as it is. Its folder may be absent, and nothing is decided or created."""
    return Index(lifecycle.open_store(root, passphrase), root, root)


def across(indexes: Sequence[Index]) -> Searcher:
    """Search several open indexes as one. A folder that lies inside another of them counts once."""
    outermost: list[Index] = []
    for index in sorted(indexes, key=lambda index: index.folder):
        if not any(_includes(other, index.folder) for other in outermost):
            outermost.append(index)
    return Searcher([scope for index in outermost for scope in index.scopes])


def _includes(index: Index, folder: Path) -> bool:
    return folder.is_relative_to(index.folder) and _covers(index.root, folder)


def _covers(root: Path, folder: Path) -> bool:
    return root == folder or not why_left_out(root, folder.relative_to(root).as_posix())
