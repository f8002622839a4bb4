"""Indexing a collection's corpus with the chunking, store and embedding that folders get."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from localhyde.api.learning import Learner
from localhyde.documents.model import Block, Document
from localhyde.evaluation.collection import records
from localhyde.indexing.embedding import embed
from localhyde.indexing.encoders import window_of
from localhyde.indexing.text import ReadFile, commit, stored
from localhyde.inference.installed import Model, sha256
from localhyde.paths import indexes_home
from localhyde.progress import Progress, Reporter
from localhyde.search.scope import Scope
from localhyde.store.contents import FileState
from localhyde.store.store import Store


@contextmanager
def indexed(corpus: Path, encoder: Model | None, report: Reporter) -> Iterator[Learner]:
    """Each record is a file named by its id. The index is kept, with its hypotheses, for the next run."""
    next(records(corpus), None)
    identity = encoder.identity if encoder else ""
    name = hashlib.sha256(f"{sha256(corpus)} {identity}".encode()).hexdigest()[:24]
    with closing(Store(indexes_home() / "collections" / f"{name}.db")) as store:
        if not store.get("text complete"):
            _read(store, corpus, encoder, report)
        if encoder and not store.get("vectors complete"):
            with store.sole_updater():
                embed(store, encoder, report)
                store.set("vectors complete", True)
        yield Learner(Scope(store, corpus.parent.resolve()))


def _read(store: Store, corpus: Path, encoder: Model | None, report: Reporter) -> None:
    fits, state = window_of(encoder), FileState("", "", None)
    # Ids are not words, so documents get no name for keyword search to find.
    files = (
        ReadFile(name, state, [stored(Document("txt", [Block(text or title, title)]), "", 0, fits)], [])
        for name, title, text in records(corpus)
    )
    with store.sole_updater():
        report(Progress("Reading the corpus"))
        while batch := list(islice(files, 2000)):
            commit(store, batch)
        store.set("text complete", True)
