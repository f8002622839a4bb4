"""Telling an unplugged drive from a folder that was deleted or emptied."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from localhyde.errors import FolderAbsentError
from localhyde.store.labels import Label

Presence = Literal["present", "unplugged", "gone"]


def mount_points() -> set[Path]:
    """Those that Linux lists. Only the list reveals a bind mount, which keeps its device."""
    try:
        lines = Path("/proc/self/mountinfo").read_bytes().splitlines()
    except OSError:
        return set()
    places = (re.sub(rb"\\(\d{3})", lambda m: bytes([int(m[1], 8)]), line.split(b" ")[4]) for line in lines)
    return {Path(os.fsdecode(place)) for place in places}


def _nearest_existing(path: Path) -> Path:
    return next((place for place in (path, *path.parents) if os.path.isdir(place)), path)  # noqa: PTH112


def on_one_file_system(first: Path, second: Path) -> bool:
    return _nearest_existing(first).stat().st_dev == _nearest_existing(second).stat().st_dev


def volume_of(folder: Path) -> str:
    """The mount point, and which file system is mounted there. Empty if the drive does not answer."""
    folder, listed = _nearest_existing(folder), mount_points()
    try:
        mount = next(
            place for place in (folder, *folder.parents) if place in listed or os.path.ismount(place)
        )
        return f"{mount} {os.statvfs(folder).f_fsid if hasattr(os, 'statvfs') else folder.stat().st_dev}"
    except (OSError, StopIteration):
        return ""


def presence(label: Label, files: Iterable[str] | None = None) -> Presence:
    """`files` are the indexed ones, if the index is open. Any one vouches for a volume that differs."""
    folder = label.folder
    same_volume = label.volume in ("", volume_of(folder))
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return "gone" if same_volume else "unplugged"
    except PermissionError:
        return "present"
    except OSError:
        return "unplugged"
    if same_volume:
        return "present"
    expected = list(names if files is None else files)
    vouched = any(os.path.lexists(folder / name) for name in expected) or (files is not None and not expected)
    return "present" if vouched else "unplugged"


def absence(folder: Path, state: Presence) -> FolderAbsentError:
    if state == "gone":
        return FolderAbsentError(
            f"The folder {folder} was moved or deleted, and its index is kept. "
            "Run `localhyde relink FOLDER NEW_FOLDER` or `localhyde forget FOLDER`."
        )
    return FolderAbsentError(
        f"The drive that held {folder} is absent, and its index is kept. "
        "Reconnect it, or run `localhyde forget FOLDER`."
    )


def identity_of(folder: Path) -> tuple[int, int] | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def tripwire(folder: Path) -> Callable[[], None]:
    """A check that raises once the folder is not the one that it is now. What was seen since is void."""
    first = identity_of(folder)

    def check() -> None:
        if first is None or identity_of(folder) != first:
            raise FolderAbsentError(
                f"{folder} went away during the update, and its index is kept. Reconnect it and try again."
            )

    return check


def is_inode_of(label: Label, folder: Path) -> bool:
    identity = identity_of(folder)
    return identity is not None and identity[1] == label.inode and folder.is_dir()


def was_moved_to(label: Label, folder: Path) -> bool:
    """Whether a folder is the labelled one under a new name."""
    return is_inode_of(label, folder) and folder != label.folder and volume_of(folder) == label.volume
