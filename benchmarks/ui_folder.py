"""A large folder of real text and its index, for benchmarks/ui.py."""

import random
import shutil
from collections.abc import Iterator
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
_ANCHORS = 200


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


def prepare(folder: Path, collections: Path, passages: int) -> None:
    """Builds what is missing, and takes out what an earlier run added."""
    if not folder.exists():
        tell(f"Writing {passages:,} passages to {folder}, once.")
        write_files(folder.with_suffix(".new"), collections, passages, seed=0)
        folder.with_suffix(".new").rename(folder)
    shutil.rmtree(folder / "incoming", ignore_errors=True)
    with localhyde.open(folder, allow_plain=True) as index, progress() as report:
        index.update(report, seconds=0)
        _derive_vectors(index)
        index.update(report)


def _derive_vectors(index: localhyde.Index) -> None:
    """Noisy mixtures of a few real vectors. The encoder would need an hour, and search costs the same."""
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
        mixed = anchors[chance.integers(len(anchors), size=(3, len(new)))].mean(axis=0)
        mixed += chance.normal(size=mixed.shape) * anchors.std(axis=0) / 2
        mixed *= np.linalg.norm(anchors, axis=1).mean() / np.linalg.norm(mixed, axis=1, keepdims=True)
        with store.writing() as sql:
            set_meta(sql, "encoder", model.identity)
            vectors.attach(sql, digests, dict(zip(new, mixed, strict=True)))
