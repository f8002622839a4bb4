"""The index of a folder as a whole: opening, creating, encrypting, renewing, moving and deleting it.

A new file is written as a draft and then takes the old one's place, so a kill leaves one or the other.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from localhyde.confinement.passphrase import or_environment
from localhyde.errors import IndexDamagedError, PassphraseNeededError, WrongPassphraseError
from localhyde.store import labels
from localhyde.store.ciphers import checked, is_encrypted
from localhyde.store.database import UnreadableError
from localhyde.store.locating import create_private, index_file, journal_of, shred
from localhyde.store.locks import using
from localhyde.store.store import Store

_DERIVED = {
    "analysis",
    "doubted words",
    "encoder",
    "ignored",
    "text complete",
    "text version",
    "thinned graphs",
}
"""Keys of `meta` that describe the contents. The others are the user's settings."""


def open_store(folder: Path, passphrase: str | None, *, alone: bool = False) -> Store:
    """The passphrase defaults to the environment's. A plain index ignores it."""
    encrypted, passphrase = is_encrypted(folder), or_environment(passphrase)
    if encrypted and passphrase is None:
        raise PassphraseNeededError(folder)
    try:
        store = Store(index_file(folder), passphrase if encrypted else None, alone=alone)
    except UnreadableError:
        if encrypted:
            raise WrongPassphraseError(folder) from None
        raise
    shred(_draft_of(folder))  # A kill may have left this second copy, which erasure would miss.
    return store


def create(folder: Path, passphrase: str | None) -> None:
    """Start an empty index, unless another process was quicker."""
    with labels.editing(folder) as label:
        if not index_file(folder).exists():
            with _drafting(folder) as draft:
                Store(draft, passphrase, alone=True).close()
                label.encrypted = passphrase is not None
                labels.save(label)
                shred(index_file(folder), draft)


def encrypt(folder: Path, current: str | None, new: str) -> None:
    """Encrypt a plain index, or change the passphrase of an encrypted one."""
    checked(new)
    with (
        using(index_file(folder), alone=True),
        closing(open_store(folder, current, alone=True)) as store,
        _drafting(folder) as draft,
    ):
        store.empty_journal()
        store.copy_encrypted(draft, new)
        store.close()
        with labels.editing(folder) as label:
            label.encrypted = True
        shred(index_file(folder), draft)


def renew(folder: Path, passphrase: str | None) -> None:
    """Empty an index, however damaged. It keeps its protection, and readable settings and judgements."""
    with using(index_file(folder), alone=True):
        try:
            labels.label_of(folder)
        except IndexDamagedError:
            labels.label_file(folder).unlink()
        encrypted = is_encrypted(folder)
        kept = _salvaged(folder, passphrase)
        settings = dict(kept.pop("meta", []))
        if "encoder" in settings:
            settings["preferred encoder"] = settings["encoder"].rpartition("@")[0]
        with _drafting(folder) as draft:
            with closing(Store(draft, passphrase if encrypted else None, alone=True)) as new:
                for key in settings.keys() - _DERIVED:
                    new.set(key, settings[key])
                with new.writing() as sql:
                    for table, rows in kept.items():
                        for row in rows:
                            sql.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            with labels.editing(folder) as label:
                label.encrypted, label.volume = encrypted, ""
            shred(index_file(folder), draft)


def _salvaged(folder: Path, passphrase: str | None) -> dict[str, list[Any]]:
    """The rows that the user gave and no folder can give again, as far as each table can be read."""
    kept: dict[str, list[Any]] = {}
    with suppress(IndexDamagedError), closing(open_store(folder, passphrase, alone=True)) as old:
        for table in ("meta", "judgements", "familiar"):
            with suppress(IndexDamagedError), old.reading() as sql:
                kept.setdefault(table, []).extend(sql.execute(f"SELECT * FROM {table}"))
    return kept


def move(old: Path, new: Path) -> None:
    """Needs no passphrase. The new place may be better protected than the old, so that is asked anew."""
    source, target = index_file(old), index_file(new)
    with using(source, alone=True), using(target, alone=True):
        labels.save(replace(labels.label_of(old), path=str(new), plain_allowed=False, volume=""))
        shred(target)
        if journal_of(source).exists():
            shutil.copyfile(journal_of(source), create_private(journal_of(target)))
        if source.exists():
            source.replace(target)
        _delete_files(old)


def delete(folder: Path, *, keep_label: bool = False) -> None:
    with using(index_file(folder), alone=True):
        _delete_files(folder, keep_label)


def _delete_files(folder: Path, keep_label: bool = False) -> None:
    path = index_file(folder)
    shred(_draft_of(folder))
    shred(path)
    for file in sorted(path.parent.glob(f"{path.stem}.*")):  # The lock that we hold sorts last.
        if not (keep_label and file == labels.label_file(folder)):
            file.unlink(missing_ok=True)


def _draft_of(folder: Path) -> Path:
    return index_file(folder).with_suffix(".draft")


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    draft = _draft_of(folder)
    shred(draft)
    try:
        yield create_private(draft)
    finally:
        shred(draft)
