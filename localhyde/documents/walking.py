"""Which files of a folder are read, and why the others are not. Nothing is opened but ignore files."""

import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from localhyde.documents.formats import unsupported
from localhyde.documents.ignoring import IgnoreFile
from localhyde.documents.model import Unsearched
from localhyde.errors import InputError

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".bzr", ".jj", "_darcs"})
_HIDDEN_ON_WINDOWS = ("~$", "Thumbs.db", "desktop.ini", "$RECYCLE.BIN")
_MOST_COUNTED = 100
"""An ignored folder with more entries than this counts as one, so that node_modules is never walked."""

_PLACEHOLDER = "a cloud placeholder; download or export the file to search it"
_PLACEHOLDER_ENDINGS = (".icloud", ".nextcloud", ".owncloud", ".gdoc", ".gsheet", ".gslides", ".gdraw")
_MACOS_DATALESS = 0x40000000
_WINDOWS_OFFLINE_OR_RECALLED = 0x1000 | 0x40000 | 0x400000


class Signature(NamedTuple):
    """Changes with every edit: a program can restore a file's mtime, but not its ctime."""

    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int


@dataclass(slots=True)
class Survey:
    """What a walk found. Paths are relative to the folder, with forward slashes, in a fixed order."""

    files: dict[str, Signature] = field(default_factory=dict)
    unsearched: list[Unsearched] = field(default_factory=list)
    unreachable: list[str] = field(default_factory=list)
    """Subfolders that could not be listed. Their files may well still exist."""
    ignored: list[str] = field(default_factory=list)
    """Ignored files. A large ignored folder is one entry, which ends with a slash."""
    only: list[str] | None = None
    """The paths that were looked at, if not the whole folder was."""


def walk(folder: Path, *, use_ignore: bool = True, fences: Mapping[str, str] = {}) -> Survey:
    """Survey a folder, or raise `InputError` if the folder itself cannot be listed.

    `fences` maps paths to leave out to the reason to report. An empty reason counts them as ignored.
    Without `use_ignore`, hidden files and those that a .gitignore excludes are taken too.
    """
    survey = Survey()
    for relative, verdict in _Walk(folder, use_ignore, fences).verdicts():
        if isinstance(verdict, Signature):
            survey.files[relative] = verdict
        elif verdict.ignored:
            survey.ignored += _files_under(folder, relative) if verdict.is_folder else [relative]
        else:
            survey.unsearched.append(Unsearched(relative, verdict.reason))
            if verdict.unreachable:
                survey.unreachable.append(relative)
    return survey


def explain(
    folder: Path, relative: str, *, use_ignore: bool = True, fences: Mapping[str, str] = {}
) -> str | None:
    """Why `walk` leaves out a file or subfolder, or None if it takes it."""
    target = PurePosixPath(relative)
    for path, verdict in _Walk(folder, use_ignore, fences).verdicts(towards=target.parts):
        if isinstance(verdict, _LeftOut):
            return verdict.reason if path == str(target) else f"inside {path}: {verdict.reason}"
    return None if os.path.lexists(folder / target) else "no such file"


def look_at(
    folder: Path, paths: list[str], *, use_ignore: bool = True, fences: Mapping[str, str] = {}
) -> Survey | None:
    """Survey only these paths. None unless each is a file that a walk would take, is ignored, or is gone."""
    survey, walker = Survey(only=paths), _Walk(folder, use_ignore, fences)
    for path in paths:
        found, verdict = next(walker.verdicts(towards=PurePosixPath(path).parts), (path, None))
        if isinstance(verdict, Signature) and found == path:
            survey.files[path] = verdict
        elif os.path.lexists(folder / path) if verdict is None else not getattr(verdict, "ignored", False):
            return None
    return survey


class _LeftOut(NamedTuple):
    reason: str
    ignored: bool = False
    is_folder: bool = False
    unreachable: bool = False


class _Rules(NamedTuple):
    """The ignore files that hold in a folder, nearest first."""

    own: tuple[IgnoreFile, ...] = ()
    git: tuple[IgnoreFile, ...] = ()


@dataclass(slots=True)
class _Walk:
    folder: Path
    use_ignore: bool
    fences: Mapping[str, str]

    def verdicts(self, towards: tuple[str, ...] | None = None) -> Iterator[tuple[str, Signature | _LeftOut]]:
        """Judge every entry, or only those on the way to one path."""
        pending = [("", _Rules())]
        while pending:
            prefix, rules = pending.pop()
            try:
                with os.scandir(f"{self.folder}/{prefix}") as listing:
                    entries = {entry.name: entry for entry in listing}
                rules = self._extended(rules, prefix, entries)
                device = self.folder.stat().st_dev
            except OSError as error:
                if not prefix:
                    raise InputError(f"Cannot list {self.folder}: {error.strerror}.") from error
                yield prefix[:-1], _LeftOut(f"cannot be listed: {error.strerror}", unreachable=True)
                continue
            depth = prefix.count("/")
            names = entries.keys() if towards is None else entries.keys() & towards[depth : depth + 1]
            for name in sorted(names):
                relative = prefix + name
                try:
                    entry = entries[name]
                    verdict = self._excluded(entry, relative, rules) or _examine(entry, device)
                except FileNotFoundError:
                    continue
                except OSError as error:
                    verdict = _LeftOut(f"cannot be examined: {error.strerror}", unreachable=True)
                if verdict is None:
                    pending.append((f"{relative}/", rules))
                else:
                    yield relative, verdict

    def _extended(self, rules: _Rules, prefix: str, entries: dict[str, os.DirEntry[str]]) -> _Rules:
        own, git = rules
        if (entry := entries.get(".localhydeignore")) and entry.is_file():
            own = (_load_rules(entry, prefix), *own)
        if self.use_ignore and (entry := entries.get(".gitignore")) and entry.is_file(follow_symlinks=False):
            git = (_load_rules(entry, prefix), *git)
        return _Rules(own, git)

    def _excluded(self, entry: os.DirEntry[str], relative: str, rules: _Rules) -> _LeftOut | None:
        name, is_folder = entry.name, entry.is_dir(follow_symlinks=False)
        if (reason := self.fences.get(relative)) is not None:
            return _LeftOut(reason or "left out of this index", not reason, is_folder)
        if name in _VERSION_CONTROL:
            return _LeftOut("version-control data", True, is_folder)
        # iCloud hides its placeholders, but the files that they stand for are not hidden.
        hidden = name.startswith((".", *_HIDDEN_ON_WINDOWS)) and not name.endswith(".icloud")
        hidden = hidden and self.use_ignore
        for ignore_file in rules.own if hidden else rules.own + rules.git:
            if rule := ignore_file.match(relative, name, is_folder):
                return _LeftOut(str(rule), True, is_folder) if rule.excludes else None
        return _LeftOut("hidden; --no-ignore includes it", True, is_folder) if hidden else None


def _load_rules(entry: os.DirEntry[str], prefix: str) -> IgnoreFile:
    """Raises `OSError`, because a walk without these rules would index what the user has excluded."""
    try:
        content = Path(entry).read_bytes()
    except OSError as error:
        raise OSError(error.errno, f"its {entry.name} cannot be read ({error.strerror})") from error
    if b"\0" in content and entry.name == ".localhydeignore":
        raise OSError(0, f"its {entry.name} must be saved as UTF-8")
    return IgnoreFile(prefix + entry.name, content.decode("utf-8-sig", "surrogateescape"))


def _examine(entry: os.DirEntry[str], device: int) -> Signature | _LeftOut | None:
    """None stands for a folder to enter."""
    status = entry.stat(follow_symlinks=False)
    if stat.S_ISLNK(status.st_mode):
        return _LeftOut("a link, which is not followed")
    if (
        getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or getattr(status, "st_file_attributes", 0) & _WINDOWS_OFFLINE_OR_RECALLED
        or entry.name.endswith(_PLACEHOLDER_ENDINGS)
    ):
        return _LeftOut(_PLACEHOLDER)
    if stat.S_ISDIR(status.st_mode):
        # A listing on Windows gives no device.
        return None if status.st_dev in (device, 0) else _LeftOut("another mount; index it separately")
    if not stat.S_ISREG(status.st_mode):
        return _LeftOut("a device, pipe or socket")
    if reason := unsupported(entry.name):
        return _LeftOut(reason)
    return Signature(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def _files_under(folder: Path, relative: str) -> list[str]:
    as_one = [f"{relative}/"]
    if relative.rpartition("/")[2] in _VERSION_CONTROL:
        return as_one
    files: list[str] = []
    subfolders = [relative]
    try:
        for subfolder in subfolders:
            with os.scandir(f"{folder}/{subfolder}") as listing:
                for entry in listing:
                    found = subfolders if entry.is_dir(follow_symlinks=False) else files
                    found.append(f"{subfolder}/{entry.name}")
                    if len(files) + len(subfolders) - 1 > _MOST_COUNTED:
                        return as_one
    except OSError:
        return as_one
    return sorted(files)
