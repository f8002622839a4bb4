"""Deciding whether an index is encrypted, and leaving no plain copy of one that is."""

import os
from contextlib import closing
from pathlib import Path

from localhyde.documents.model import Unsearched
from localhyde.errors import InputError, PassphraseNeededError
from localhyde.indexing.encoders import recorded_name
from localhyde.indexing.fences import ENCRYPTED, why_left_out
from localhyde.indexing.removal import remove
from localhyde.indexing.update import check_plain_is_safe, record_place
from localhyde.store import labels, lifecycle
from localhyde.store.ciphers import checked, is_encrypted
from localhyde.store.locating import index_file


def as_it_is(root: Path, passphrase: str | None, allow_plain: bool) -> None:
    """Make sure that there is an index, with the protection that it had."""
    encrypted = is_encrypted(root)
    if not encrypted and allow_plain:
        with labels.editing(root) as label:
            label.plain_allowed = True
    elif not encrypted:
        check_plain_is_safe(root)
    if not index_file(root).exists():
        if encrypted and passphrase is None:
            raise PassphraseNeededError(root, new=True)
        _create(root, passphrase if encrypted else None)
    elif not labels.label_file(root).exists():
        with labels.editing(root) as label:
            label.encrypted = encrypted


def encrypted_root(root: Path, folder: Path, passphrase: str | None, encoder: str | None) -> Path:
    """The folder whose encrypted index covers this one. Inside a plain parent, it gets one of its own."""
    if not (index_file(root).exists() and is_encrypted(root)):
        if passphrase is None:
            raise PassphraseNeededError(folder, new=True)
        if index_file(folder).exists():
            lifecycle.encrypt(folder, None, passphrase)
        else:
            _create(folder, checked(passphrase))
        root = folder
    # Also for an index that was encrypted already, since that run may have been stopped here.
    with closing(lifecycle.open_store(root, passphrase)) as store:
        for other in labels.labels():
            if index_file(other.folder).exists() and not is_encrypted(other.folder):
                if other.folder in root.parents:
                    inherited = _take_out_of(other.folder, root)
                    store.set("preferred encoder", encoder or store.get("preferred encoder") or inherited)
                elif root in other.folder.parents and not why_left_out(root, _relative(other.folder, root)):
                    lifecycle.delete(other.folder, keep_label=bool(other.forgotten))
    return root


def _create(folder: Path, passphrase: str | None) -> None:
    lifecycle.create(folder, passphrase)
    record_place(folder)


def _take_out_of(parent: Path, folder: Path) -> str | None:
    """Returns the name of the parent's encoder."""
    relative = _relative(folder, parent)
    with closing(lifecycle.open_store(parent, None)) as store:
        remove(store, relative, Unsearched(relative, ENCRYPTED))
        return recorded_name(store)


def _relative(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def check_passphrase(root: Path, passphrase: str | None) -> str | None:
    """Return it if it opens the encrypted index of this very folder."""
    if not (index_file(root).exists() and is_encrypted(root)):
        raise InputError(f"{root} has no encrypted index. Run `localhyde index FOLDER --encrypt`.")
    lifecycle.open_store(root, passphrase).close()
    return passphrase


def change_passphrase(folder: str | os.PathLike[str], new: str, *, passphrase: str | None = None) -> None:
    """`folder` is the one that the index describes, which no process may have open."""
    root = Path(folder).expanduser().resolve()
    lifecycle.encrypt(root, check_passphrase(root, passphrase), new)
