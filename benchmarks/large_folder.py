"""A large folder of real text and its index, with vectors derived from a few real ones."""

import json
import os
import random
import shutil
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

import localhyde
from localhyde.cli.terminal import progress, tell
from localhyde.documents.sentences import sentences
from localhyde.evaluation.collection import records
from localhyde.inference.loading import load_encoder
from localhyde.store import vectors
from localhyde.store.database import set_meta

COLLECTIONS = "scifact", "nfcorpus", "cranfield", "cisi", "or-sharc"
_PER_FILE = 10
_ANCHORS = 256


def _passages(collections: Path, seed: int) -> Iterator[str]:
    """Runs of sentences from two abstracts each, so that they hardly ever repeat."""
    chance = random.Random(seed)
    texts = [record for name in COLLECTIONS for record in records(collections / name / "corpus.jsonl")]
    while True:
        runs, pair = [], chance.sample(texts, 2)
        for _, _, text in pair:
            start = chance.choice(sentences(text) or [(0, 0)])[0]
            runs.append(" ".join(text[start:].split()[:45]))
        yield f"## {pair[0][1][:60] or 'Note'}\n\nSee {'. '.join(runs)}\n"


def write_files(folder: Path, collections: Path, passages: int, seed: int) -> None:
    source = _passages(collections, seed)
    for number in range(passages // _PER_FILE):
        path = folder / f"part-{number // 500:02}" / f"report-{number:05}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(islice(source, _PER_FILE)), "utf-8")


def prepare(folder: Path, collections: Path, passages: int) -> dict[str, float]:
    """Builds what is missing, and takes out what an earlier run added.

    Returns the processor seconds, on all cores together, that each step of the first build took.
    """
    if not folder.exists():
        tell(f"Writing {passages:,} passages to {folder}, once.")
        write_files(folder.with_suffix(".new"), collections, passages, seed=0)
        folder.with_suffix(".new").rename(folder)
    shutil.rmtree(folder / "incoming", ignore_errors=True)
    record = folder.with_name("build.json")
    with localhyde.open(folder, allow_plain=True, rebuild=not record.exists()) as index, progress() as report:
        text = _processor_seconds(lambda: index.update(report, seconds=0))
        _derive_vectors(index)
        graphs = _processor_seconds(lambda: index.update(report))
    if not record.exists():
        record.write_text(json.dumps({"text": text, "graphs": graphs}))
    return json.loads(record.read_text())


def _processor_seconds(job: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    job()
    return sum(os.times()[:4]) - before


def derived(anchors: np.ndarray, count: int, chance: np.random.Generator) -> np.ndarray:
    """Mixtures of three real vectors, with noise that varies in the directions that real ones do."""
    mixed = anchors[chance.integers(len(anchors), size=(3, count))].mean(axis=0)
    noise = chance.standard_normal((count, len(anchors)), np.float32) @ (anchors - anchors.mean(axis=0))
    mixed += noise / (2 * len(anchors) ** 0.5)
    lengths = chance.choice(np.linalg.norm(anchors, axis=1), (count, 1))
    return mixed * lengths / np.linalg.norm(mixed, axis=1, keepdims=True)


def _derive_vectors(index: localhyde.Index) -> None:
    """The encoder would need hours or days, and a search costs the same."""
    store, model, chance = index.scopes[0].store, index.encoder(), np.random.default_rng(0)
    assert model, "Run `localhyde models fetch`."
    anchors = None
    while True:
        with store.reading() as sql:
            batch = vectors.waiting(sql, 5000)
            digests = [(key, vectors.digest(passage)) for key, passage in batch]
            new = [*dict.fromkeys(digest for _, digest in digests if not vectors.known(sql, digest))]
        if not batch:
            return
        if anchors is None:
            anchors = load_encoder(model).passages([passage.titled for _, passage in batch[:_ANCHORS]])
        with store.writing() as sql:
            set_meta(sql, "encoder", model.identity)
            vectors.attach(sql, digests, dict(zip(new, derived(anchors, len(new), chance), strict=True)))
