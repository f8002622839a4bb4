"""Finding the nearest vectors: graphs over the older ones, exact search over the newest."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np

from localhyde.cores import usable_cores
from localhyde.store import graphs, vectors
from localhyde.store.catalog import Mask
from localhyde.store.database import Database, Sql
from localhyde.store.graph import Graph
from localhyde.store.picking import highest, joined
from localhyde.store.vectors import END, Floats, Found

EXACT_BELOW = 3000
"""A filter that leaves fewer vectors than this has them all read. One that leaves more has a shortlist."""
_SHORTLIST = 6
"""Times the number wanted."""
_BATCH = 1024
_KEPT_BATCH = 8192
"""Numpy gets huge pages for an array of this many vectors, which fill sooner."""
SLOW_TO_LOAD = 32_768


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="graph")


def _best(found: list[Found], count: int) -> Found:
    ids, scores = joined(found, np.float32)
    rows = highest(ids, scores, count)[:count]
    return ids[rows], scores[rows]


def _scored(part: Found, vector: Floats) -> Found:
    return part[0], vectors.inner_products(part[1], vector)


def _read(
    reading: Callable[[], AbstractContextManager[Sql]], first: int, last: int, size: int = _BATCH
) -> Iterator[Found]:
    while True:
        with reading() as sql:
            rows = vectors.between(sql, first, last, size)
        if not rows:
            return
        yield vectors.unpacked(rows)
        first = rows[-1][0] + 1


class Neighbours:
    """Keeps in memory what the search needs. A vector never changes, so none of it goes wrong with age."""

    def __init__(self) -> None:
        self.sound: set[graphs.Entry] = set()
        self.once = False
        """The process ends after one search, which large graphs would take longer to load than to spare."""
        self._loading = threading.Lock()
        self._layout: list[graphs.Entry] | None = None
        self._graphs: dict[graphs.Entry, Graph] = {}
        self._loose: list[Found] = []
        self._seen = 0

    def load(self, database: Database) -> None:
        """Take in new graphs. Called outside `reading`, it lets other searches read between its batches."""
        with self._loading:
            with database.reading() as sql:
                layout = graphs.layout(sql)
            if self.once and sum(entry.size for entry in layout) > SLOW_TO_LOAD:
                layout = []
            if layout == self._layout:
                return
            loaded, loose, seen = {}, list[Found](), 0
            for entry in layout:
                if searchable := self._graphs.get(entry) or self._graph(database, entry):
                    loaded[entry] = searchable
                    loose += _read(database.reading, seen + 1, entry.first - 1)  # Those of a damaged graph.
                    seen = entry.last
            loose += (newest := list(_read(database.reading, seen + 1, END, _KEPT_BATCH)))
            with database.reading():
                self._layout, self._graphs, self._loose = layout, loaded, loose
                self._seen = int(newest[-1][0][-1]) if newest else seen

    def _graph(self, database: Database, entry: graphs.Entry) -> Graph | None:
        with database.reading() as sql:
            links = graphs.links_of(sql, entry)
        if not links:
            self.sound.discard(entry)
            return None
        self.sound.add(entry)
        return Graph(links, _read(database.reading, entry.first, entry.last))

    def _take_newest(self, sql: Sql) -> None:
        for ids, matrix in _read(lambda: nullcontext(sql), self._seen + 1, END):
            if self._loose and len(self._loose[-1][0]) < _BATCH:
                earlier = self._loose.pop()
                ids, matrix = np.concatenate([earlier[0], ids]), np.concatenate([earlier[1], matrix])
            self._loose.append((ids, matrix))
            self._seen = int(ids[-1])

    def nearest(self, sql: Sql, vector: Floats, count: int) -> Found:
        """Vector ids and inner products, best first. Fewer than `count` means that there are no more.

        Some of them may have been deleted.
        """
        self._take_newest(sql)
        each = _threads().map if len(self._graphs) > 1 else map
        answers = each(lambda searchable: searchable.nearest(vector, count), self._graphs.values())
        found = [_scored(part, vector) for part in self._loose]
        for entry, answer in zip(self._graphs, answers, strict=True):
            found.append(
                answer or _scored(vectors.unpacked(vectors.between(sql, entry.first, entry.last)), vector)
            )
        return _best(found, count)

    def nearest_among(self, sql: Sql, vector: Floats, count: int, among: Mask) -> Found:
        """The same, of the vectors that a mask by id allows. Its last entry holds for all later ids."""
        found = []
        if np.count_nonzero(among) < max(EXACT_BELOW, count):
            shortlist = np.flatnonzero(among)
        else:
            self._take_newest(sql)
            for ids, matrix in self._loose:
                rows = among.take(ids, mode="clip")
                found.append((ids[rows], vectors.inner_products(matrix, vector)[rows]))
            estimates = _threads().map(lambda graph: graph.estimates(vector, among), self._graphs.values())
            shortlist = np.sort(_best(list(estimates), _SHORTLIST * count)[0])
        return _best(
            found + [_scored(part, vector) for part in vectors.with_ids(sql, shortlist.tolist())], count
        )
