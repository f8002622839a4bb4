"""Every index on this machine, whatever state it is in."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from localhyde.api.opening import open_existing
from localhyde.api.status import Status
from localhyde.errors import LocalhydeError, ProtectionError
from localhyde.indexing.volumes import Presence, presence
from localhyde.store.labels import Label, labels
from localhyde.store.locating import index_file, index_files


@dataclass(frozen=True)
class Unopened:
    """An index that is locked, damaged or too new."""

    index: Path
    problem: str
    folder: Path | None = None
    encrypted: bool | None = None
    presence: Presence | None = None

    def as_json(self) -> dict[str, Any]:
        return {key: str(value) if isinstance(value, Path) else value for key, value in asdict(self).items()}


def every_index() -> list[Status | Unopened]:
    return [*(_entry(label) for label in labels() if index_file(label.folder).exists()), *unlabelled()]


def _entry(label: Label) -> Status | Unopened:
    try:
        with open_existing(label.folder) as index:
            return index.status()
    except ProtectionError:
        problem = "It is locked. `localhyde status FOLDER` asks for its passphrase."
    except LocalhydeError as error:
        problem = str(error)
    return Unopened(index_file(label.folder), problem, label.folder, label.encrypted, presence(label))


def unlabelled() -> list[Unopened]:
    labelled = {index_file(label.folder) for label in labels()}
    advice = (
        "has lost the label that names its folder. Run `localhyde index` on the folder, or delete the file."
    )
    return [Unopened(path, f"{path} {advice}") for path in index_files() if path not in labelled]
