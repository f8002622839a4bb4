"""Encryption, all of which is done by SQLite3 Multiple Ciphers."""

import unicodedata
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import apsw

from localhyde.errors import InputError, StoreError
from localhyde.store.labels import label_file, label_of
from localhyde.store.locating import index_file

# Part of the format: an index must still open when the library's defaults have moved on.
_SETTINGS = {"cipher": "chacha20", "kdf_iter": 64007}


def checked(passphrase: str) -> str:
    """Keyboards differ in how they compose accents. The library takes an empty key for "no encryption"."""
    if not passphrase or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in passphrase):
        raise InputError("A passphrase cannot be empty or hold control characters. Choose another.")
    return unicodedata.normalize("NFC", passphrase)


def unlock(sql: apsw.Connection, passphrase: str) -> None:
    for name, value in {**_SETTINGS, "key": checked(passphrase)}.items():
        sql.pragma(name, value)


def copy_encrypted(sql: apsw.Connection, target: Path, passphrase: str) -> None:
    settings = "".join(f"{name}={value}&" for name, value in _SETTINGS.items())
    try:
        sql.execute(
            "VACUUM INTO ?", (f"{target.as_uri()}?{settings}key={quote(checked(passphrase), safe='')}",)
        )
    except apsw.CorruptError:
        raise
    except apsw.Error as error:  # Its message may quote the address, and so the passphrase.
        raise StoreError(
            f"The encrypted copy {target} cannot be written ({type(error).__name__}). "
            "Nothing was changed; free as much disk space as the index takes."
        ) from None


def is_encrypted(folder: Path) -> bool:
    """Whether the folder's own index needs a passphrase."""
    path = index_file(folder)
    if path.exists() and path.stat().st_size:
        if _has_plain_header(path):
            return False
        if not label_file(folder).exists():
            return True
    # Only the label tells an encrypted file from a damaged or lost one.
    return label_of(folder).encrypted


def _has_plain_header(path: Path) -> bool:
    # Read through SQLite, since closing a file of our own would drop this process's locks on it.
    flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
    try:
        with closing(apsw.Connection(f"{path.as_uri()}?immutable=1", flags=flags)) as sql:
            sql.pragma("user_version")
    except apsw.CorruptError:
        return True
    except apsw.Error:
        return False
    return True
