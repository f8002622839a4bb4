"""Checkpoints from the hub, and the same weights in the layout of torch.save."""

import io
import pickle
import sys
import types
import zipfile
from collections import OrderedDict
from pathlib import Path
from unittest import mock

from huggingface_hub import hf_hub_download

from tests.conftest import CACHE


def checkpoint(repository, files=("config.json", "tokenizer.json", "model.safetensors"), revision=None):
    folder = CACHE / "checkpoints" / repository
    for name in files:
        if not (folder / name).exists():
            hf_hub_download(repository, name, revision=revision, local_dir=folder)
    return folder


def torch_save(arrays, path: Path):
    """Writes what torch.save does. Pickle finds functions by module, so stand-ins carry PyTorch's names."""
    torch, utils = types.ModuleType("torch"), types.ModuleType("torch._utils")
    for module, name in ((torch, "FloatStorage"), (torch, "LongStorage"), (utils, "_rebuild_tensor_v2")):
        setattr(module, name, type(name, (), {"__module__": module.__name__}))

    class Tensor:
        def __init__(self, key, array):
            self.key, self.array = key, array

        def __reduce__(self):
            kind = torch.FloatStorage if self.array.dtype.kind == "f" else torch.LongStorage
            storage = ("storage", kind, self.key, "cpu", self.array.size)
            steps = tuple(step // self.array.itemsize for step in self.array.strides)
            return utils._rebuild_tensor_v2, (storage, 0, self.array.shape, steps, False, OrderedDict())

    class Pickler(pickle.Pickler):
        def persistent_id(self, value):
            return value if type(value) is tuple and value[:1] == ("storage",) else None

    state = OrderedDict((name, Tensor(str(key), array)) for key, (name, array) in enumerate(arrays.items()))
    data = io.BytesIO()
    with mock.patch.dict(sys.modules, {"torch": torch, "torch._utils": utils}):
        Pickler(data, protocol=2).dump(state)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", data.getvalue())
        for tensor in state.values():
            archive.writestr(f"archive/data/{tensor.key}", tensor.array.tobytes())
