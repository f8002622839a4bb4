"""What an index leaves out beyond the ignore rules. None of this needs a passphrase."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from localhyde.documents.walking import Survey, explain, look_at, walk
from localhyde.indexing.volumes import is_inode_of, mount_points, was_moved_to
from localhyde.paths import indexes_home, models_home
from localhyde.store.labels import Label, label_of, labels

ENCRYPTED = "has an encrypted index of its own; search it separately"
FORGOTTEN = "forgotten; `localhyde forget --undo PATH` lets it back in"
_MOVED = "was moved, and has an encrypted index under its old name; see `localhyde status --all`"
_MOUNT = "another mount; index it separately"


def survey(folder: Path) -> Survey:
    return walk(folder, use_ignore=label_of(folder).use_ignore, fences=_Fences(folder))


def survey_only(folder: Path, paths: list[str]) -> Survey | None:
    return look_at(folder, paths, use_ignore=label_of(folder).use_ignore, fences=_Fences(folder))


def why_left_out(folder: Path, relative: str) -> str | None:
    if forgotten_part(folder / relative):
        return FORGOTTEN
    return explain(folder, relative, use_ignore=label_of(folder).use_ignore, fences=_Fences(folder))


def forgotten_part(path: Path) -> Path | None:
    """The path itself or the parent of it that was forgotten."""
    known = labels()
    parts = (path, *path.parents)
    return next((part for part in parts if any(_forgot(label, part) for label in known)), None)


def _forgot(label: Label, path: Path) -> bool:
    return (
        bool(label.forgotten)
        and path.is_relative_to(label.folder)
        and label.digest(path.relative_to(label.folder).as_posix()) in label.forgotten
    )


def lost_encrypted(known: list[Label]) -> list[Label]:
    """Encrypted indexes whose folder may have been renamed."""
    return [label for label in known if label.encrypted and not is_inode_of(label, label.folder)]


class _Fences(Mapping[str, str]):
    """Reasons by relative path. Forgotten and moved paths are not known by name, so they are not listed."""

    def __init__(self, folder: Path) -> None:
        known = labels()
        places = {
            **dict.fromkeys(mount_points(), _MOUNT),
            **{label.folder: ENCRYPTED for label in known if label.encrypted},
            **dict.fromkeys((indexes_home(), models_home()), ""),
        }
        self._folder = folder
        self._named = {
            place.relative_to(folder).as_posix(): reason
            for place, reason in places.items()
            if folder in place.parents and (reason != _MOUNT or not place.is_file())
        }
        # What was forgotten through the index of a parent or a subfolder stays out of this one too.
        self._forgetting = [
            label
            for label in known
            if label.forgotten and (folder.is_relative_to(label.folder) or folder in label.folder.parents)
        ]
        self._lost = lost_encrypted(known)

    def __getitem__(self, relative: str) -> str:
        if self._forgetting or self._lost:
            path = self._folder / relative
            if any(_forgot(label, path) for label in self._forgetting):
                return ""  # Counted as ignored, which stores no name.
            if any(was_moved_to(label, path) for label in self._lost):
                return _MOVED
        return self._named[relative]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)
