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
from localhyde.store.database import Sql, id_list
from localhyde.store.keywords import Ids
from localhyde.store.vectors import Floats

Numbers = NDArray[np.float64]
_SHIFT = 40
"""Ids here are those of a store, with the number of its scope above this bit."""
_EXACT_BELOW = 4000
_MOST_FROM_GRAPH = 20_000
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


def _merged(parts: Sequence[tuple[Ids, NDArray[np.floating]]], how: np.ufunc = np.add) -> Scores:
    ids = np.concatenate([np.zeros(0, np.int64), *(part[0] for part in parts)])
    values = np.concatenate([np.zeros(0), *(part[1] for part in parts)])
    order = np.argsort(ids, kind="stable")
    starts = np.flatnonzero(np.diff(ids[order], prepend=-1))
    return Scores(ids[order][starts], how.reduceat(values[order], starts))


class _Part(NamedTuple):
    scope: Scope
    sql: Sql
    base: int
    allowed: Ids | None

    def own(self, ids: Sequence[int]) -> list[int]:
        return [key - self.base for key in ids if key >> _SHIFT == self.base >> _SHIFT]


@contextmanager
def opened(scopes: Sequence[Scope], restriction: Restriction) -> Iterator["Corpus"]:
    with ExitStack() as stack:
        parts = []
        # One order for all threads, since each store has a lock.
        for number, scope in enumerate(sorted(scopes, key=lambda scope: (scope.root, scope.within))):
            sql = stack.enter_context(scope.store.reading())
            scope.store.keywords.refresh(sql)
            parts.append(_Part(scope, sql, number << _SHIFT, scope.allowed(sql, restriction)))
        yield Corpus(parts)


class Corpus:
    def __init__(self, parts: list[_Part]) -> None:
        self._parts = parts
        self.size = sum(part.scope.store.keywords.size for part in parts)
        self._words: dict[Word, tuple[Scores, float]] = {}
        counted = sum((Counter(part.scope.store.keywords.languages) for part in parts), Counter())
        self.languages = [language for language, _ in counted.most_common()] or [""]

    def everything(self) -> Scores:
        """All that is allowed, scored by date, for a query that has only filters."""
        found = []
        for part in self._parts:
            rows = part.sql.execute(
                "SELECT passages.id, date FROM passages JOIN documents ON documents.id = document"
            )
            table = np.array(rows.fetchall()).reshape(-1, 2)
            found.append(self._narrowed(part, table[:, 0].astype(np.int64), table[:, 1]))
        return _merged(found)

    def keyword(self, weights: Mapping[Word, float]) -> Scores:
        """BM25, with a weight on each word."""
        scored = ((self.word(word), weight) for word, weight in weights.items())
        return _merged([(found.ids, found.values * rarity * weight) for (found, rarity), weight in scored])

    def word(self, word: Word) -> tuple[Scores, float]:
        """Where a word occurs and how much, and its rarity in all the indexes."""
        if word not in self._words:
            found, count = [], 0
            for part in self._parts:
                everywhere = self._postings(part, word)
                count += len(everywhere.ids)
                found.append(self._narrowed(part, *everywhere))
            self._words[word] = _merged(found), math.log(1 + (self.size - count + 0.5) / (count + 0.5))
        return self._words[word]

    def _postings(self, part: _Part, word: Word) -> Scores:
        postings = part.scope.store.keywords.postings
        found = [postings(part.sql, form) for form in sorted(word.forms)]
        if word.prefix:
            found.append(postings(part.sql, word.prefix, prefix=True))
            # Terms are stems, so half an ending, as in "terminati", starts none of them.
            for length in range(len(word.prefix) - 1, max(len(word.prefix) - _LONGEST_ENDING, 2), -1):
                if any(len(each.passages) for each in found):
                    break
                found.append(postings(part.sql, word.prefix[:length]))
        return _merged(found, np.maximum)

    def _narrowed(self, part: _Part, ids: Ids, values: Numbers) -> tuple[Ids, Numbers]:
        keep = slice(None) if part.allowed is None else np.isin(ids, part.allowed)
        return ids[keep] + part.base, values[keep]

    def phrase(self, text: str) -> Ids:
        found = [
            (part, np.fromiter(part.scope.store.keywords.phrase(part.sql, text, exact=False), np.int64))
            for part in self._parts
        ]
        return _merged([self._narrowed(part, ids, np.ones(len(ids))) for part, ids in found]).ids

    def nearest(self, vector: Floats, documents: int) -> Scores:
        """Enough of the nearest passages to hold that many documents."""
        return _merged([self._nearest(part, vector, documents) for part in self._parts])

    def _nearest(self, part: _Part, vector: Floats, documents: int) -> Scores:
        store = part.scope.store
        size = store.keywords.size if part.allowed is None else len(part.allowed)
        count = max(1, 2 * documents * store.keywords.size // max(size, 1))
        while (part.allowed is None or size > _EXACT_BELOW) and count < _MOST_FROM_GRAPH:
            near, products = store.vectors.nearest(part.sql, vector, count)
            rows = part.sql.execute(
                "SELECT passages.id, document, key FROM json_each(?) JOIN passages ON vector = value",
                (id_list(near.tolist()),),
            )
            table = np.array(rows.fetchall(), np.int64).reshape(-1, 3)
            table = table if part.allowed is None else table[np.isin(table[:, 0], part.allowed)]
            if len(near) < count or len(np.unique(table[:, 1])) >= documents:
                return _merged([(table[:, 0] + part.base, products[table[:, 2]])])
            count *= 4
        every = (
            part.allowed.tolist()
            if part.allowed is not None
            else [k for (k,) in part.sql.execute("SELECT id FROM passages")]
        )
        return self.dense([key + part.base for key in every], vector)

    def vectors(self, ids: Sequence[int]) -> Iterator[tuple[Ids, Floats]]:
        for part in self._parts:
            for found, matrix in vectors.of_passages(part.sql, part.own(ids)):
                yield found + part.base, matrix

    def dense(self, ids: Sequence[int], vector: Floats) -> Scores:
        """Exact inner products, for those of the passages that have vectors."""
        return _merged(
            [(found, vectors.inner_products(matrix, vector)) for found, matrix in self.vectors(ids)]
        )

    def leading(self, scores: Scores, documents: int | None) -> dict[int, int]:
        """The best passages of the best documents, each with its document, best first."""
        order = scores.ids[np.argsort(-scores.values, kind="stable")]
        leaders: dict[int, int] = {}
        taken: Counter[int] = Counter()
        for start in range(0, len(order), 256):
            batch = order[start : start + 256].tolist()
            owners = self._documents(batch)
            for key in batch:
                if len(taken) == documents and owners[key] not in taken:
                    return leaders
                taken[owners[key]] += 1
                if taken[owners[key]] <= _PER_DOCUMENT:
                    leaders[key] = owners[key]
        return leaders

    def _documents(self, ids: Sequence[int]) -> dict[int, int]:
        statement = (
            "SELECT passages.id + ?1, document + ?1 FROM json_each(?2) JOIN passages ON passages.id = value"
        )
        return {
            key: document
            for part in self._parts
            for key, document in part.sql.execute(statement, (part.base, id_list(part.own(ids))))
        }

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
