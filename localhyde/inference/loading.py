"""Loading each model once per process, and importing its runtime only then."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, TypeVar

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
        key = f"{model.folder} {model.checksums}"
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
    from localhyde.inference.network import Network

    return Encoder(model.card, Network.load(model, load_tokenizer(model)))


@_once
def load_reranker(model: Model) -> "Reranker":
    from localhyde.inference.network import Network
    from localhyde.inference.reranker import Reranker

    return Reranker(model.card, Network.load(model, load_tokenizer(model)))


@_once
def load_writer(model: Model) -> "Writer":
    from localhyde.inference.writer import Writer

    return Writer(model.path(GGUF))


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
