"""Ranking documents by the keyword arm, the dense arm, or both. Only the ratios of scores matter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from localhyde.search.corpus import Corpus, Numbers, Scores
from localhyde.search.results import Hit, Passage
from localhyde.search.words import Marker
from localhyde.store.vectors import Floats

DEPTH = 100
"""Documents taken from each arm. An arm's scores run from 0 at this depth to 1 at the top."""


def hyde_vector(question: Floats, hypotheses: Floats, question_weight: float | None = None) -> Floats:
    """Gao et al. 2022, equation 8: by default the plain mean of the N hypotheses and the question."""
    weight = 1 / (len(hypotheses) + 1) if question_weight is None else question_weight
    return np.asarray(weight * question + (1 - weight) * hypotheses.mean(axis=0), np.float32)


@dataclass(frozen=True)
class Arms:
    keyword: Scores | None = None
    vector: Floats | None = None
    dense_share: float = 0.5
    bonuses: Sequence[Scores] = ()
    """Added to the fused score: for holding a code or name exactly, and from the user's judgements."""


@dataclass(frozen=True)
class Ranked:
    """A document in a ranking."""

    passages: list[tuple[Passage, float]]
    """Best first, with their scores."""
    score: float
    key: int
    """Its best passage, in the corpus that ranked it."""
    ranks: dict[str, int] = field(default_factory=dict)
    similarity: float | None = None
    """Its best passage's inner product with the search vector."""

    @property
    def best(self) -> Passage:
        return self.passages[0][0]

    def hit(self, marker: Marker) -> Hit:
        others = tuple(Hit(passage, score, marker=marker) for passage, score in self.passages[1:])
        return Hit(self.best, self.score, others, self.ranks, marker)


def rank(corpus: Corpus, arms: Arms, count: int | None) -> list[Ranked]:
    """The best `count` documents, or with None all that the keyword arm finds."""
    depth = max(DEPTH, count or 0)
    leaders: dict[str, dict[int, int]] = {}
    if arms.keyword is not None:
        leaders["keyword"] = corpus.leading(arms.keyword, depth if count else None)
    if arms.vector is not None:
        leaders["dense"] = corpus.leading(corpus.nearest(arms.vector, depth), depth)
    owners = {key: document for found in leaders.values() for key, document in found.items()}
    for bonus in arms.bonuses:
        gaining = bonus.values > 0
        owners |= corpus.leading(Scores(bonus.ids[gaining], bonus.values[gaining]), depth)
    if count is None and "keyword" in leaders:
        matching = set(leaders["keyword"].values())
        owners = {key: document for key, document in owners.items() if document in matching}
    if not owners:
        return []

    # Each candidate is scored by both arms, whichever of them found it.
    ids = np.array(sorted(owners))
    keyword = np.zeros(len(ids)) if arms.keyword is None else arms.keyword.at(ids, 0)
    dense = (
        np.full(len(ids), np.nan)
        if arms.vector is None
        else corpus.dense(ids.tolist(), arms.vector).at(ids, np.nan)
    )
    documents = np.array([owners[key] for key in ids.tolist()])
    if arms.keyword is None:
        scores = dense
    else:
        scores = _scaled(keyword, documents, least=0)
        if not np.isnan(dense).all():
            # A passage that still awaits its vector stands on its keywords.
            closeness = np.where(np.isnan(dense), scores, _scaled(dense, documents, least=np.nanmin(dense)))
            scores = arms.dense_share * closeness + (1 - arms.dense_share) * scores
    for bonus in arms.bonuses:
        scores = scores + bonus.at(ids, 0)

    rows: dict[int, list[int]] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        found = rows.setdefault(owners[int(ids[row])], [])
        if not found or arms.keyword is None or keyword[row] > 0:
            found.append(row)
    ordered = list(rows.items())
    if count and count < len(ordered):  # Keep all that tie with the last, for the path to decide.
        ordered = [entry for entry in ordered if scores[entry[1][0]] >= scores[ordered[count - 1][1][0]]]
    passages = corpus.passages([int(ids[row]) for _, found in ordered for row in found])
    places = {arm: _places(found.values()) for arm, found in leaders.items()}
    ranking = []
    for document, found in ordered:
        found.sort(key=lambda row: (-scores[row], passages[int(ids[row])].position))
        top = found[0]
        ranking.append(
            Ranked(
                [(passages[int(ids[row])], float(scores[row])) for row in found],
                float(scores[top]),
                int(ids[top]),
                {arm: place[document] for arm, place in places.items() if document in place},
                None if np.isnan(dense[top]) else float(dense[top]),
            )
        )
    return sorted(ranking, key=lambda entry: (-entry.score, entry.best.identity))[:count]


def _places(documents: Iterable[int]) -> dict[int, int]:
    return {document: place for place, document in enumerate(dict.fromkeys(documents), 1)}


def _scaled(values: Numbers, documents: np.ndarray, least: float) -> Numbers:
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    best = np.sort(values[order][np.unique(documents[order], return_index=True)[1]])[::-1]
    floor = best[DEPTH - 1] if len(best) >= DEPTH else least
    if best[0] <= floor:  # All tie.
        return np.where((values >= floor) & (values != 0), 1.0, 0.0)
    scaled: Numbers = (values - floor) / (best[0] - floor)
    return scaled


def reordered(ranking: Sequence[Ranked], order: Sequence[Ranked]) -> list[Ranked]:
    """Documents in a new order, given the old scores place by place so that scores still descend."""
    return [replace(entry, score=old.score) for entry, old in zip(order, ranking, strict=True)]


def in_turn(rankings: Sequence[Sequence[Ranked]]) -> list[Ranked]:
    """The first of each ranking, then the second of each, and so on."""
    if len(rankings) == 1:
        return list(rankings[0])
    merged: dict[object, Ranked] = {}
    for place in range(max(map(len, rankings))):
        for entry in (ranking[place] for ranking in rankings if place < len(ranking)):
            kept = merged.setdefault(entry.best.identity, replace(entry, score=1 / (len(merged) + 1)))
            if all(entry.best != passage for passage, _ in kept.passages):
                passages = [kept.passages[0], entry.passages[0], *kept.passages[1:]]
                merged[entry.best.identity] = replace(kept, passages=passages)
    return list(merged.values())
