"""Reading a Hugging Face checkpoint folder into numpy arrays, without PyTorch."""

import json
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  Importing it teaches numpy the bfloat16 of safetensors files.
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from localhyde.errors import ModelError

Array = NDArray[Any]


def read_json(folder: Path, name: str) -> Any:
    try:
        return json.loads((folder / name).read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{folder / name} is missing or damaged. Copy the whole checkpoint again."
        ) from error


def weight_files(folder: Path) -> list[Path]:
    files = sorted(folder.glob("model*.safetensors")) or [*folder.glob("pytorch_model.bin")]
    if not files:
        raise ModelError(
            f"{folder} holds no model.safetensors or pytorch_model.bin. Name a checkpoint or a GGUF file."
        )
    return files


def tensors(folder: Path) -> Iterator[tuple[str, Array]]:
    """One tensor at a time, so that a large model is never in memory twice."""
    for path in weight_files(folder):
        try:
            if path.suffix == ".bin":
                with zipfile.ZipFile(path) as archive:
                    yield from _TensorUnpickler(archive).load().items()
            else:
                with safe_open(path, "np") as file:
                    yield from ((name, file.get_tensor(name)) for name in file.offset_keys())
        except (SafetensorError, zipfile.BadZipFile, pickle.UnpicklingError, ValueError, KeyError) as error:
            raise ModelError(
                f"{path} cannot be read safely ({error}). Copy it again, or use a safetensors checkpoint."
            ) from error


def _rebuild_tensor(
    storage: Array, offset: int, shape: tuple[int, ...], steps: tuple[int, ...], *_: Any
) -> Array:
    # Unlike as_strided, this constructor refuses a view that reaches outside its buffer.
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage.data, offset * size, [step * size for step in steps])


class _TensorUnpickler(pickle.Unpickler):
    """A pickle can call anything that it can name, so it may name only what a state dict needs."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._root = archive.namelist()[0].split("/")[0]
        super().__init__(archive.open(f"{self._root}/data.pkl"))

    def find_class(self, module: str, name: str) -> Any:
        allowed = {
            "collections.OrderedDict": OrderedDict,
            "torch._utils._rebuild_tensor_v2": _rebuild_tensor,
            "torch.FloatStorage": "<f4",
            "torch.HalfStorage": "<f2",
            "torch.LongStorage": "<i8",
        }
        if f"{module}.{name}" not in allowed:
            raise pickle.UnpicklingError(f"it would run {module}.{name}")
        return allowed[f"{module}.{name}"]

    def persistent_load(self, pid: Any) -> Array:
        _, dtype, key, *_ = pid
        return np.frombuffer(self._archive.read(f"{self._root}/data/{key}"), dtype)
