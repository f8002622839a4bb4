"""The label beside each index: what must be known without its passphrase, or once it is damaged."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from filelock import FileLock

from localhyde.errors import IndexDamagedError
from localhyde.paths import indexes_home
from localhyde.store.locating import create_private, index_file, put_in_place


@dataclass
class Label:
    path: str
    encrypted: bool = False
    plain_allowed: bool = False
    """The user accepted a plain index although the folder may be better protected."""
    use_ignore: bool = True
    volume: str = ""
    """Where the folder was at the last update, like `inode`."""
    inode: int = 0
    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    forgotten: list[str] = field(default_factory=list)
    """Digests of the paths that stay out, so that their names do not remain."""

    @property
    def folder(self) -> Path:
        return Path(self.path)

    def digest(self, relative: str) -> str:
        return hashlib.sha256(os.fsencode(self.salt + relative)).hexdigest()[:32]


def label_file(folder: Path) -> Path:
    return index_file(folder).with_suffix(".label")


def _read(file: Path) -> Label:
    try:
        data = json.loads(file.read_bytes())
        return Label(**{each.name: data[each.name] for each in fields(Label) if each.name in data})
    except (ValueError, TypeError) as error:
        raise IndexDamagedError(
            f"The label {file} is damaged. Run `localhyde index FOLDER --rebuild`, "
            "after which forgotten files must be forgotten again."
        ) from error


def label_of(folder: Path) -> Label:
    try:
        return _read(label_file(folder))
    except FileNotFoundError:
        return Label(str(folder))


def labels() -> list[Label]:
    """All that can be read, parents first. One may outlive its index, to keep forgotten paths out."""
    found = []
    for file in indexes_home().glob("*.label"):
        with suppress(IndexDamagedError, FileNotFoundError):
            found.append(_read(file))
    return sorted(found, key=lambda label: label.folder)


def save(label: Label) -> None:
    file = label_file(label.folder)
    draft = create_private(file.with_suffix(".label-draft"))
    draft.write_text(json.dumps(asdict(label)), "ascii")
    put_in_place(draft, file)


@contextmanager
def editing(folder: Path) -> Iterator[Label]:
    with FileLock(create_private(label_file(folder).with_suffix(".label-lock")), mode=0o600):
        label = label_of(folder)
        before = asdict(label)
        yield label
        if asdict(label) != before or not label_file(folder).exists():
            save(label)
