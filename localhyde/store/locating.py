"""Which files hold the index of a folder, and how they are created, replaced and destroyed."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from localhyde.paths import indexes_home

_ZEROS = bytes(1 << 20)


def index_file(folder: Path) -> Path:
    """Named by a digest, which any file system can hold."""
    return indexes_home() / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]}.db"


def index_files() -> list[Path]:
    return sorted(indexes_home().glob("*.db"))


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def create_private(path: Path) -> Path:
    """Make sure that a file exists, owner-only from its first moment. SQLite's journals get its mode."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):  # Opening a database again would drop this process's locks on it.
        path.touch(0o600, exist_ok=False)
    return path


def put_in_place(draft: Path, path: Path) -> None:
    """A power cut leaves the old file or the new one, whole."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def overwrite(file: BinaryIO) -> None:
    """Zero a file that has lost its name, unless a backup has another name for it."""
    status = os.fstat(file.fileno())
    if status.st_nlink == 0:
        with suppress(OSError):  # A full copy-on-write disk cannot, and would keep the old blocks anyway.
            for start in range(0, status.st_size, len(_ZEROS)):
                file.write(_ZEROS[: status.st_size - start])
            os.fsync(file.fileno())


def shred(path: Path, replacement: Path | None = None) -> None:
    """Delete or replace a database that nobody has open, with its journals."""
    for ending in ("-wal", "-shm", "-journal", ""):
        doomed = path.with_name(path.name + ending)
        # The name goes first, so that a kill leaves no half-zeroed index. Windows cannot do it in that order.
        old = doomed.open("r+b", buffering=0) if doomed.exists() and sys.platform != "win32" else None
        if replacement and not ending:
            put_in_place(replacement, path)
        else:
            doomed.unlink(missing_ok=True)
        if old:
            with old:
                overwrite(old)
