"""The passages that one search may return, over any number of indexes, as they stand at one moment."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localhyde.documents.model import Block
from localhyde.search.query import Restriction
from localhyde.search.results import Passage
from localhyde.search.scope import Scope
from localhyde.search.words import Word
from localhyde.store import vectors
from localhyde.store.catalog import Catalog, Ids, Mask
from localhyde.store.database import Sql, id_list
from localhyde.store.picking import highest, joined
from localhyde.store.postings import Postings
from localhyde.store.vectors import Floats

Numbers = NDArray[np.float64]
_SHIFT = 40
"""Ids here are those of a store, with the number of its scope above this bit."""
_OWN = (1 << _SHIFT) - 1
_MOST_NEIGHBOURS = 60_000
_PER_DOCUMENT = 12
_LONGEST_ENDING = 5


class Scores(NamedTuple):
    ids: Ids
    """Ascending."""
    values: Numbers

    def at(self, ids: Ids, missing: float) -> Numbers:
        if not len(self.ids):
            return np.full(len(ids), missing)
        rows = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[rows] == ids, self.values[rows], missing)


def _joined(parts: Sequence[tuple[Ids, NDArray[np.floating]]]) -> Scores:
    return Scores(*joined(parts, np.float64))


class _Part(NamedTuple):
    scope: Scope
    sql: Sql
    base: int
    allowed: Mask | None

    @property
    def catalog(self) -> Catalog:
        return self.scope.store.catalog

    def own(self, ids: Sequence[int]) -> list[int]:
        return [key - self.base for key in ids if key >> _SHIFT == self.base >> _SHIFT]

    def narrowed(self, ids: NDArray[np.integer]) -> Ids:
        return (ids if self.allowed is None else ids[self.allowed[ids]]).astype(np.int64) + self.base


@contextmanager
def opened(scopes: Sequence[Scope], restriction: Restriction, *, graphs: bool = False) -> Iterator["Corpus"]:
    """`graphs` loads them first, while other threads can still search by keyword."""
    for scope in scopes if graphs else ():
        scope.store.neighbours.load(scope.store)
    with ExitStack() as stack:
        parts = []
        # One order for all threads, since each store has a lock.
        for number, scope in enumerate(sorted(scopes, key=lambda scope: (scope.root, scope.within))):
            sql = stack.enter_context(scope.store.reading())
            scope.store.catalog.refresh(sql)
            parts.append(_Part(scope, sql, number << _SHIFT, scope.allowed(sql, restriction)))
        yield Corpus(parts)


class Corpus:
    def __init__(self, parts: list[_Part]) -> None:
        self._parts = parts
        self.size = sum(part.catalog.size for part in parts)
        self._words: dict[Word, list[Postings]] = {}
        counted = sum((Counter(part.catalog.languages) for part in parts), Counter())
        self.languages = [language for language, _ in counted.most_common()] or [""]

    def everything(self) -> Scores:
        """All that is allowed, scored by date, for a query that has only filters."""
        found = []
        for part in self._parts:
            ids = part.narrowed(np.flatnonzero(part.catalog.alive))
            found.append((ids, part.scope.dates(part.sql, part.catalog.documents[ids - part.base])))
        return _joined(found)

    def keyword(self, weights: Mapping[Word, float]) -> Scores:
        """BM25, with a weight on each word."""
        found = []
        for number, part in enumerate(self._parts):
            totals = np.zeros(len(part.catalog.alive))
            for word, weight in weights.items():
                passages, values = self._postings(word)[number]
                np.add.at(totals, passages, values * np.float64(self.rarity(word) * weight))
            ids = np.flatnonzero(totals > 0 if part.allowed is None else (totals > 0) & part.allowed)
            found.append((ids + part.base, totals[ids]))
        return _joined(found)

    def rarity(self, word: Word) -> float:
        """In all the indexes, whatever the filters."""
        count = sum(len(found.passages) for found in self._postings(word))
        return math.log(1 + (self.size - count + 0.5) / (count + 0.5))

    def holders(self, word: Word) -> Ids:
        pairs = zip(self._parts, self._postings(word), strict=True)
        return np.concatenate([part.narrowed(found.passages) for part, found in pairs])

    def holds(self, word: Word, key: int) -> bool:
        passages, own = self._postings(word)[key >> _SHIFT].passages, np.int32(key & _OWN)
        return bool((row := passages.searchsorted(own)) < len(passages) and passages[row] == own)

    def _postings(self, word: Word) -> list[Postings]:
        if word not in self._words:
            self._words[word] = [_postings_in(part, word) for part in self._parts]
        return self._words[word]

    def allowed(self, ids: Ids) -> Ids:
        """Those of these ascending passages that the filters let through."""
        return np.concatenate([p.narrowed(np.array(p.own(ids.tolist()), np.int64)) for p in self._parts])

    def phrase(self, text: str) -> Ids:
        return np.concatenate(
            [p.narrowed(p.scope.store.keywords.phrase(p.sql, text, exact=False)) for p in self._parts]
        )

    def nearest(self, vector: Floats, documents: int) -> Scores:
        """Enough of the nearest passages to hold that many documents."""
        return _joined([self._nearest(part, vector, documents) for part in self._parts])

    def _nearest(self, part: _Part, vector: Floats, documents: int) -> Scores:
        neighbours, count, among = part.scope.store.neighbours, 2 * documents, None
        if part.allowed is not None:
            wanted = part.catalog.vectors(part.sql)[part.allowed]
            among = np.zeros(wanted.max(initial=0) + 2, bool)
            among[wanted], among[0] = True, False
        while count < _MOST_NEIGHBOURS:
            if among is None:
                near, products = neighbours.nearest(part.sql, vector, count)
            else:
                near, products = neighbours.nearest_among(part.sql, vector, count, among)
            ids, rows = vectors.users(part.sql, near.tolist())
            if part.allowed is not None:
                ids, rows = ids[part.allowed[ids]], rows[part.allowed[ids]]
            if len(near) < count or len(np.unique(part.catalog.documents[ids])) >= documents:
                order = np.argsort(ids)
                return Scores(ids[order] + part.base, products[rows[order]].astype(np.float64))
            count *= 4
        return self.dense(part.narrowed(np.flatnonzero(part.catalog.alive)).tolist(), vector)

    def vectors(self, ids: Sequence[int]) -> Iterator[tuple[Ids, Floats]]:
        for part in self._parts:
            for found, matrix in vectors.of_passages(part.sql, part.own(ids)):
                yield found + part.base, matrix

    def dense(self, ids: Sequence[int], vector: Floats) -> Scores:
        """Exact inner products, for those of these ascending passages that have vectors."""
        return _joined([(found, vectors.inner_products(rows, vector)) for found, rows in self.vectors(ids)])

    def leading(self, scores: Scores, documents: int | None) -> dict[int, int]:
        """The best passages of the best documents, each with its document, best first."""
        count = 2 * documents if documents else len(scores.ids)
        while True:
            order = scores.ids[highest(*scores, count)]
            leaders: dict[int, int] = {}
            taken: dict[int, int] = {}
            for key, owner in zip(order.tolist(), self._documents(order).tolist(), strict=True):
                if len(taken) == documents and owner not in taken:
                    return leaders
                taken[owner] = taken.get(owner, 0) + 1
                if taken[owner] <= _PER_DOCUMENT:
                    leaders[key] = owner
            if len(order) == len(scores.ids):
                return leaders
            count *= 8

    def _documents(self, ids: Ids) -> Ids:
        owners = ids & ~_OWN
        for number, part in enumerate(self._parts):
            own = ids >> _SHIFT == number
            owners[own] += part.catalog.documents[ids[own] & _OWN]
        return owners

    def passages(self, ids: Sequence[int]) -> dict[int, Passage]:
        found = {}
        for part in self._parts:
            rows = part.sql.execute(
                """SELECT passages.id, files.path, member, documents.type, date, language, position,
                          text, heading, place, page, line, unit
                   FROM json_each(?) JOIN passages ON passages.id = value
                   JOIN documents ON documents.id = document JOIN files ON files.id = file""",
                (id_list(part.own(ids)),),
            )
            for key, path, member, kind, date, language, position, *block in rows:
                found[key + part.base] = Passage(
                    part.scope.root, os.fsdecode(path), member, kind, date, language, position, Block(*block)
                )
        return found

    def document(self, passage: Passage) -> list[int]:
        """All the passages of the document that this one is in, in order."""
        statement = """SELECT passages.id FROM files JOIN documents ON file = files.id
                       JOIN passages ON document = documents.id WHERE path = ? AND member = ?
                       ORDER BY document, position"""
        for part in self._parts:
            if part.scope.root == passage.root:
                rows = part.sql.execute(statement, (os.fsencode(passage.relative), passage.member))
                return [key + part.base for (key,) in rows]
        return []


def _postings_in(part: _Part, word: Word) -> Postings:
    postings = part.scope.store.keywords.postings
    found = [postings(part.sql, form) for form in sorted(word.forms)]
    if word.prefix:
        found.append(postings(part.sql, word.prefix, prefix=True))
        # Terms are stems, so half an ending, as in "terminati", starts none of them.
        for length in range(len(word.prefix) - 1, max(len(word.prefix) - _LONGEST_ENDING, 2), -1):
            if any(len(each.passages) for each in found):
                break
            found.append(postings(part.sql, word.prefix[:length]))
    if len(found := [each for each in found if len(each.passages)]) == 1:
        return found[0]
    best = np.zeros(len(part.catalog.alive) if found else 0, np.float32)
    for passages, weights in found:
        np.maximum.at(best, passages, weights)
    passages = np.flatnonzero(best > 0).astype(np.int32)
    return Postings(passages, best[passages])
