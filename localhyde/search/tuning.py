"""What `tune` has learnt about a folder, and what that says about a new question.

Of the documents it holds nothing. They are looked up through the judgements at each search, so an edit
counts at once and a deleted file leaves no trace here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

import numpy as np

from localhyde.inference.installed import Model
from localhyde.search.corpus import Corpus, Scores
from localhyde.search.scope import Scope
from localhyde.search.weights import Weights
from localhyde.store import judgements, tunings, vectors
from localhyde.store.database import meta
from localhyde.store.vectors import Floats

_NEAREST = 20
_SOFTNESS = 0.1
"""A judged question that is this much less alike than the nearest counts 1/e as much."""
_UNLIKE = 0.4
"""A question that is no more like any judged one than this is ranked as if none had been judged."""
_NEGLIGIBLE = 0.02
_SAMPLED = 256
"""Passages that stand for the documents of one question, or for the folder."""


@dataclass(frozen=True)
class Familiar:
    """The judged questions, with their vectors."""

    questions: Sequence[str]
    vectors: Floats

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = self.vectors.mean(axis=0)
        return centre

    def _directions(self, rows: Floats) -> Floats:
        offsets = rows - self._centre
        directions: Floats = offsets / np.linalg.norm(offsets, axis=1, keepdims=True).clip(min=1e-9)
        return directions

    @cached_property
    def _own_directions(self) -> Floats:
        return self._directions(self.vectors)

    def nearest(self, vector: Floats, but: str | None) -> list[tuple[str, float]]:
        """By the cosine about their centre, which does not depend on the encoder's scale."""
        if not self.questions:
            return []
        cosines = vectors.inner_products(self._own_directions, self._directions(vector[None])[0])
        rows = np.argsort(-cosines, kind="stable")[: _NEAREST + 1].tolist()
        return [(self.questions[row], float(cosines[row])) for row in rows if self.questions[row] != but][
            :_NEAREST
        ]


@dataclass(frozen=True)
class Precedent:
    """What the judged questions near a new one say about it."""

    familiarity: float
    votes: Scores
    """To be added to the fused score."""
    shift: Floats
    """To be added to the search vector."""


@dataclass(frozen=True)
class Tuning:
    changes: Mapping[str, float] = field(default_factory=dict)
    """The fields of `Weights` that differ from the defaults."""
    familiar: Familiar | None = None
    held_out: bool = False
    """A question's own judgements are not used for it, as any measurement needs."""

    def weights(self, encoder: Model | None) -> Weights:
        return Weights(**{**(asdict(encoder.card.ranking) if encoder else {}), **self.changes})

    def precedent(self, question: str, vector: Floats, scope: Scope, corpus: Corpus) -> Precedent | None:
        if not self.familiar or self.changes.keys().isdisjoint(("votes", "shift", "familiar")):
            return None
        if not (nearest := self.familiar.nearest(vector, question if self.held_out else None)):
            return None
        cosines = np.array([cosine for _, cosine in nearest])
        trust = np.exp((cosines - cosines[0]) / _SOFTNESS)
        trust *= max(cosines[0] - _UNLIKE, 0) / (1 - _UNLIKE) / trust.sum()
        votes: dict[int, float] = {}
        shift = np.zeros_like(vector)
        for (judged, _), share in zip(nearest, trust.tolist(), strict=True):
            if share >= _NEGLIGIBLE * trust[0] > 0:
                verdicts, offset = _verdicts(judged, scope, corpus)
                shift += share * offset
                for key, verdict in verdicts.items():
                    votes[key] = votes.get(key, 0) + share * verdict
        keys = corpus.allowed(np.array(sorted(votes), np.int64))
        values = np.array([votes[key] for key in keys.tolist()]) * self.changes.get("votes", 0)
        return Precedent(float(cosines[0]), Scores(keys, values), shift * self.changes.get("shift", 0))


def _verdicts(question: str, scope: Scope, corpus: Corpus) -> tuple[dict[int, int], Floats | float]:
    """1 or -1 for each passage of the judged documents, and where the relevant ones lie in the folder."""

    def centre(keys: Sequence[int]) -> Floats | None:
        found = [matrix for _, matrix in corpus.vectors(keys[:: len(keys) // _SAMPLED + 1])]
        return np.concatenate(found).mean(axis=0) if found else None

    with scope.store.reading() as sql:
        catalog = scope.store.catalog
        version = catalog.version, meta(sql, judgements.VERSION), scope.coverage().waiting
        known: dict[str, tuple[dict[int, int], Floats | float]] = scope.kept("verdicts", version, dict)
        if question not in known:
            origin = scope.kept("centre", version, lambda: centre(np.flatnonzero(catalog.alive).tolist()))
            verdicts = {key: 1 if grade else -1 for key, grade in judgements.passages(sql, question)}
            relevant = centre([key for key, verdict in verdicts.items() if verdict > 0])
            known[question] = verdicts, 0.0 if relevant is None or origin is None else relevant - origin
    return known[question]


def stored_tuning(scopes: Sequence[Scope], encoder: Model | None) -> Tuning:
    """It holds for one index, with the encoder that it was fitted to."""
    if len(scopes) != 1 or not encoder:
        return Tuning()
    with scopes[0].store.reading() as sql:
        if not (changes := tunings.current(sql, encoder.identity)):
            return Tuning()
        version = meta(sql, judgements.VERSION)
        return Tuning(changes, scopes[0].kept("familiar", version, lambda: Familiar(*tunings.familiar(sql))))
