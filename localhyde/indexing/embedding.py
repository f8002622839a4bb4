"""The second half of an update: vectors for the passages that lack them, and their graphs."""

import time
from collections.abc import Iterator

from localhyde.inference.installed import Model
from localhyde.inference.loading import load_encoder
from localhyde.progress import Progress, Reporter
from localhyde.store import contents, graphs, vectors
from localhyde.store.database import set_meta
from localhyde.store.store import Store
from localhyde.store.vectors import Floats
from localhyde.turns import give_way

_FIRST_BATCH = 24
"""Until a text needs the encoder, it is not loaded, and cannot say what suits it."""


def _encoded(model: Model, texts: list[str]) -> Iterator[Floats]:
    while texts:
        give_way()
        encoder = load_encoder(model)
        yield from encoder.passages(texts[: encoder.network.step])
        texts = texts[encoder.network.step :]


def embed(store: Store, model: Model, report: Reporter, seconds: float | None = None) -> int:
    """Return how many texts went through the encoder. Each batch is committed, so a kill loses only one."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    with store.reading() as sql:
        total, waiting = contents.count_passages(sql), vectors.count_waiting(sql)
    done, encoded = total - waiting, 0
    while done < total and time.monotonic() < deadline:
        report(Progress("Embedding", done, total))
        with store.reading() as sql:
            batch = vectors.waiting(sql, load_encoder(model).network.load if encoded else _FIRST_BATCH)
            digests = [(key, vectors.digest(passage)) for key, passage in batch]
            texts = {
                d: p.titled
                for (_, d), (_, p) in zip(digests, batch, strict=True)
                if not vectors.known(sql, d)
            }
        order = sorted(texts, key=lambda digest: -len(texts[digest]))  # Longest first keeps every core busy.
        encodings = [*_encoded(model, [texts[digest] for digest in order])]
        with store.writing() as sql:
            set_meta(sql, "encoder", model.identity)
            vectors.attach(sql, digests, dict(zip(order, encodings, strict=True)))
        done, encoded = done + (len(batch) or total - done), encoded + len(order)
    if encoded:
        report(Progress("Embedding", done, total))
    if time.monotonic() < deadline:
        for _ in graphs.tend(store, store.neighbours.sound):
            report(Progress("Linking vectors"))
            if time.monotonic() > deadline:
                break
    return encoded
