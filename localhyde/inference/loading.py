"""Loading each model once per process, and importing its runtime only then."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, TypeVar

from localhyde.errors import DeviceError, ModelError
from localhyde.inference import devices
from localhyde.inference.installed import GGUF, TOKENIZER, Model

if TYPE_CHECKING:
    from localhyde.inference.encoder import Encoder
    from localhyde.inference.reranker import Reranker
    from localhyde.inference.tokenizer import Tokenizer
    from localhyde.inference.writer import Writer

T = TypeVar("T")


def _once(load: Callable[[Model], T]) -> Callable[[Model], T]:
    loaded: dict[str, T] = {}
    locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @wraps(load)
    def shared(model: Model) -> T:
        key = f"{model.folder} {model.checksums} {devices.wanted()}"
        with locks[key]:
            if key not in loaded:
                loaded[key] = load(model)
            return loaded[key]

    return shared


@_once
def load_tokenizer(model: Model) -> "Tokenizer":
    from localhyde.inference.tokenizer import Tokenizer

    return Tokenizer(model.path(TOKENIZER))


@_once
def load_encoder(model: Model) -> "Encoder":
    from localhyde.inference.encoder import Encoder
    from localhyde.inference.placing import network_of

    return Encoder(model.card, network_of(model, load_tokenizer(model)))


@_once
def load_reranker(model: Model) -> "Reranker":
    from localhyde.inference.placing import network_of
    from localhyde.inference.reranker import Reranker

    return Reranker(model.card, network_of(model, load_tokenizer(model)))


@_once
def load_writer(model: Model) -> "Writer":
    from localhyde.inference.llama import sees_gpu
    from localhyde.inference.writer import Writer

    path, wanted, obstacle = model.path(GGUF), devices.wanted(), ""
    if wanted != "cpu" and sees_gpu():
        try:
            writer = Writer(path, on_gpu=True)
        except ModelError as error:
            obstacle = "llama.cpp cannot load it on the GPU, which may lack the memory."
            if wanted == "gpu":
                raise DeviceError(f"{model.name}: {obstacle} Give --device cpu.") from error
        else:
            devices.place(devices.Placement(model.name, "the GPU (llama.cpp)"))
            return writer
    elif wanted == "gpu":
        obstacle = (
            "llama.cpp was built without a GPU, or finds none; `make install LLAMA_GPU=…` builds it anew."
        )
    writer = Writer(path)
    devices.place(devices.Placement(model.name, devices.CPU, obstacle))
    return writer


@contextmanager
def remembering(encoder: Model, reranker: Model | None) -> Iterator["Encoder"]:
    """Inside, neither model computes the same text twice."""
    networks = [load_encoder(encoder).network, *([load_reranker(reranker).network] if reranker else [])]
    for network in networks:
        network.memo = {}
    try:
        yield load_encoder(encoder)
    finally:
        for network in networks:
            network.memo = None
