"""Reordering the top of a ranking by the reranker's opinion, and by likeness to its own best hits."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from localhyde.inference.installed import Model
from localhyde.inference.loading import load_reranker
from localhyde.search.corpus import Corpus, Numbers
from localhyde.search.fusion import DEPTH, Ranked, reordered
from localhyde.search.weights import Weights

READ = 20
"""How many hits the reranker reads."""
_SOFTNESS = 1.5
"""A hit this many deviations below the best counts 1/e as much in the feedback."""


def opinions(model: Model, question: str, texts: Sequence[str]) -> Generator[None, None, Numbers]:
    """The reranker's score for each text. It pauses often, so that it can be cancelled."""
    scores: list[float] = []
    while len(scores) < len(texts):
        yield
        reranker = load_reranker(model)
        scores += reranker.scores(question, texts[len(scores) : len(scores) + reranker.step]).tolist()
    return np.array(scores)


def reranked(ranking: list[Ranked], opinion: Numbers, corpus: Corpus, weights: Weights) -> list[Ranked]:
    """`opinion` is of the first hits, or empty. It is blended in: letting it decide alone scores worse."""
    top = ranking[:DEPTH]
    standings = np.array([entry.score for entry in top])
    standings /= standings[:READ].std() or 1
    if len(opinion):
        # Its logits are not standardised, so a reranker that finds all passages alike changes little.
        unread = np.full(len(top) - len(opinion), np.percentile(opinion, 25))
        standings += weights.reranker * np.concatenate([opinion, unread])
        for place, row in enumerate(np.argsort(-opinion, kind="stable").tolist(), 1):
            top[row] = replace(top[row], ranks={**top[row].ranks, "reranker": place})
    if weights.feedback:
        standings += weights.feedback * _likeness(top, standings, corpus)
    return reordered(top, [top[row] for row in np.argsort(-standings, kind="stable")]) + ranking[DEPTH:]


def _likeness(top: list[Ranked], standings: Numbers, corpus: Corpus) -> Numbers:
    """How far each hit shares what sets the best ones apart from the other candidates, in deviations."""
    likeness, places = np.zeros(len(top)), {entry.key: place for place, entry in enumerate(top)}
    found = [pair for keys, matrix in corpus.vectors([*places]) for pair in zip(keys, matrix, strict=True)]
    if len(found) >= READ:  # A handful of documents have no common ground to measure from.
        rows, offsets = [places[key] for key, _ in found], np.array([vector for _, vector in found], float)
        offsets -= offsets.mean(axis=0)
        trust = np.exp((standings[rows] - standings.max()) / _SOFTNESS)
        products = np.einsum("ij,j->i", offsets, np.einsum("i,ij->j", trust, offsets))
        likeness[rows] = products / (products.std() or 1)
    return likeness
