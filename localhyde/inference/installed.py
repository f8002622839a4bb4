"""The prepared models on this machine: one folder each, described by a manifest."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from localhyde.errors import ModelError, ModelMissingError
from localhyde.inference.cards import Card, Role, shipped_cards
from localhyde.paths import models_home

MANIFEST = "manifest.json"
GRAPH = "model.onnx"
GPU_GRAPH = "gpu.onnx"
GGUF = "model.gguf"
TOKENIZER = "tokenizer.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Model:
    card: Card
    folder: Path
    source: str
    """The SHA-256 of the weights that it was prepared from."""
    form: str
    """How exact it is, such as "int8" or "Q4_0"."""
    checksums: dict[str, str] = field(default_factory=dict)
    agreement: float | None = None
    """The mean cosine between this form and fp32 on the probe passages."""
    probe: list[float] = field(default_factory=list)
    """The fp32 output for the probe sentence, which every later load must reproduce."""

    @property
    def name(self) -> str:
        return self.card.name

    @property
    def identity(self) -> str:
        """Equal for two models whose outputs may be mixed."""
        return f"{self.name}@{self.source[:16]}"

    def save(self) -> None:
        manifest = asdict(self)
        del manifest["folder"]
        (self.folder / MANIFEST).write_text(json.dumps(manifest), "utf-8")

    def path(self, name: str) -> Path:
        """A file of the model, hashed again whenever it has been touched since the last check."""
        path, stamp = self.folder / name, self.folder / f".{name}.checked"
        with contextlib.suppress(OSError):
            if stamp.read_bytes() == _signature(path):
                return path
        self._check(name)
        with contextlib.suppress(OSError):  # The models may be on read-only media.
            stamp.write_bytes(_signature(path))
        return path

    def verify(self) -> None:
        for name in self.checksums:
            self._check(name)

    def _check(self, name: str) -> None:
        path = self.folder / name
        if not path.is_file() or sha256(path) != self.checksums[name]:
            raise _damaged(path)


def _signature(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}".encode()


def how_to_get(name: str) -> str:
    known = name in shipped_cards()
    return f"`localhyde models fetch {name}`" if known else f"`localhyde models add PATH --name {name}`"


def _damaged(path: Path) -> ModelError:
    return ModelError(f"The model file {path} is damaged. Run {how_to_get(path.parent.name)} to replace it.")


def installed_names() -> list[str]:
    return sorted(path.parent.name for path in models_home().glob(f"[!.]*/{MANIFEST}"))


def is_installed(name: str) -> bool:
    return bool(name) and (models_home() / name / MANIFEST).is_file()


def installed(name: str) -> Model:
    folder = models_home() / name
    if not is_installed(name):
        raise ModelMissingError(f"The model {name} is not installed. Run {how_to_get(name)}.")
    return _described(folder, name, (folder / MANIFEST).read_bytes())


@lru_cache(maxsize=16)  # Every keystroke asks.
def _described(folder: Path, name: str, text: bytes) -> Model:
    try:
        manifest = json.loads(text)
        # A shipped card wins over its stored copy, so that new ranking weights need no new download.
        card = shipped_cards().get(name) or Card.of(manifest["card"])
        return Model(**{**manifest, "card": card, "folder": folder})
    except (ValueError, TypeError, KeyError) as error:
        raise _damaged(folder / MANIFEST) from error


def _choice(role: Role) -> Path:
    return models_home() / f"{role}.txt"


def choose(card: Card) -> None:
    """Make this model the one that plays its role from now on."""
    draft = _choice(card.role).with_suffix(".new")
    draft.write_text(card.name + "\n", "utf-8")
    draft.replace(_choice(card.role))


def chosen(role: Role) -> Model | None:
    """The model that plays a role: the recorded choice, or else an installed one, defaults first."""
    if _choice(role).is_file() and is_installed(name := _choice(role).read_text("utf-8").strip()):
        return installed(name)
    models = [model for model in map(installed, installed_names()) if model.card.role == role]
    return max(models, key=lambda model: model.card.default, default=None)
