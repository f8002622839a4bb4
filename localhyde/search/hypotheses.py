"""Getting hypotheses from the cache or the writer, and dropping those that would mislead."""

import hashlib
from collections.abc import Generator
from contextlib import closing

from localhyde.inference.installed import Model
from localhyde.inference.loading import load_writer
from localhyde.inference.prompt import Prompt, Sampling
from localhyde.search.corpus import Corpus
from localhyde.search.fusion import DEPTH, Ranked
from localhyde.search.words import content_tokens
from localhyde.store import notes
from localhyde.store.languages import language_of
from localhyde.store.store import Store
from localhyde.store.terms import fold, tokens
from localhyde.store.vectors import Floats

_REPEATED = 0.9
_ANCHORS = 10


def request_key(writer: Model, prompt: Prompt, sampling: Sampling) -> bytes:
    return hashlib.sha256(repr((writer.identity, writer.form, prompt, sampling)).encode()).digest()


def written(
    store: Store, writer: Model, prompt: Prompt, sampling: Sampling
) -> Generator[list[str], None, None]:
    """Yield the texts as they grow. Only a finished set is cached."""
    key = request_key(writer, prompt, sampling)
    if (texts := notes.hypotheses(store, key)) is not None:
        yield texts
        return
    texts = []
    with closing(load_writer(writer).write(prompt, sampling)) as steps:
        for texts in steps:
            yield texts
    notes.keep_hypotheses(store, key, prompt.text.strip(), texts)


def tidied(text: str) -> str:
    """The writer was given an opening quotation mark, and may have closed it."""
    return " ".join(text.split()).strip('" ')


def faults(texts: list[str], languages: set[str]) -> list[str | None]:
    """For each hypothesis, why it should be dropped, if it should. `languages` are the folder's."""
    kept: list[set[str]] = []
    found: list[str | None] = []
    for text in texts:
        words = {fold(token) for token in content_tokens(text)}
        language = language_of(text) if len(tokens(text)) > 8 else ""
        if not words:
            found.append("it is empty")
        elif language and languages and language not in languages:
            found.append(f"it is in another language ({language})")
        elif any(len(words & other) >= _REPEATED * len(words | other) for other in kept):
            found.append("it repeats another")
        else:
            kept.append(words)
            found.append(None)
    return found


def drift(vector: Floats, first: list[Ranked], corpus: Corpus) -> str | None:
    """A hypothesis has drifted if none of the question's own best hits is among its nearest."""
    anchors = {entry.key for entry in first[:_ANCHORS] if entry.similarity is not None}
    if anchors and anchors.isdisjoint(corpus.leading(corpus.nearest(vector, DEPTH), DEPTH)):
        return "it drifts from the question"
    return None
