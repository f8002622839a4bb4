"""Which file holds the index of a folder."""

import hashlib
import os
from pathlib import Path

from localhyde.paths import indexes_home


def index_file(folder: Path) -> Path:
    """Named by a digest, so that the name tells nothing of the folder."""
    return indexes_home() / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]}.db"


def index_files() -> list[Path]:
    return sorted(indexes_home().glob("*.db"))


def delete_index(path: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        path.with_name(path.name + ending).unlink(missing_ok=True)
