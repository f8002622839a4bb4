"""The vectors of an index: graphs over the older ones, exact search over the newest."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from localhyde.documents.model import Block
from localhyde.store import graph
from localhyde.store.database import Database, Sql, bump, id_list, meta, set_meta
from localhyde.store.keywords import Ids

Floats = NDArray[np.float32]
Found = tuple[Ids, Floats]

SMALLEST_GRAPH = 2048
"""Fewer vectors than this are searched exactly, which is as quick."""
LARGEST_GRAPH = 65536
_ALIVE = 0.9
"""A graph is built again once less than this share of its vectors remains."""
_END = 1 << 62


def digest(passage: Block) -> bytes:
    return hashlib.blake2b(passage.titled.encode(), digest_size=16).digest()


def known(sql: Sql, key: bytes) -> int | None:
    vector: int | None = sql.execute("SELECT id FROM vectors WHERE digest = ?", (key,)).get
    return vector


def waiting(sql: Sql, count: int) -> list[tuple[int, Block]]:
    rows = sql.execute(
        "SELECT id, text, heading FROM passages WHERE vector IS NULL ORDER BY document LIMIT ?", (count,)
    )
    return [(passage, Block(text, heading)) for passage, text, heading in rows]


def count_waiting(sql: Sql) -> int:
    return int(sql.execute("SELECT count(*) FROM passages WHERE vector IS NULL").get)


def attach(sql: Sql, passages: Iterable[tuple[int, bytes]], new: dict[bytes, Floats]) -> None:
    """Store the new vectors, and give each passage the one with its digest."""
    sql.executemany(
        "INSERT INTO vectors (digest, half) VALUES (?, ?)",
        [(key, vector.astype("<f2").tobytes()) for key, vector in new.items()],
    )
    sql.executemany(
        "UPDATE passages SET vector = (SELECT id FROM vectors WHERE digest = ?2) WHERE id = ?1", passages
    )


def sweep(sql: Sql) -> None:
    """Delete the vectors that no passage uses."""
    sql.execute("DELETE FROM vectors WHERE NOT EXISTS (SELECT 1 FROM passages WHERE vector = vectors.id)")
    bump(sql, "vector deletions")


def _unpacked(rows: Iterable[tuple[int, bytes]]) -> Found:
    rows = list(rows)
    matrix = np.frombuffer(b"".join([half for _, half in rows]), "<f2").astype(np.float32)
    return np.array([key for key, _ in rows], np.int64), matrix.reshape(len(rows), -1 if rows else 0)


def _between(sql: Sql, first: int, last: int, limit: int = -1) -> Found:
    statement = "SELECT id, half FROM vectors WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?"
    return _unpacked(sql.execute(statement, (first, last, limit)))


def of_passages(sql: Sql, passages: Sequence[int]) -> Iterator[Found]:
    """The vectors of those that have one, in batches, by passage id."""
    rows = sql.execute(
        "SELECT passages.id, half FROM json_each(?) JOIN passages ON passages.id = value "
        "JOIN vectors ON vectors.id = vector",
        (id_list(passages),),
    )
    while batch := list(islice(rows, 4096)):
        yield _unpacked(batch)


def _count(sql: Sql, first: int, last: int) -> int:
    return int(sql.execute("SELECT count(*) FROM vectors WHERE id BETWEEN ? AND ?", (first, last)).get)


def tend_graphs(database: Database) -> Iterator[None]:
    """Build the graphs that are missing, damaged or thinned out, pausing after each."""
    while work := _next_graph(database):
        first, last = work
        with database.reading() as sql:
            ids, matrix = _between(sql, first, last, LARGEST_GRAPH)
        links = graph.build(ids, matrix) if len(ids) else b""
        with database.writing() as sql:
            sql.execute("DELETE FROM graphs WHERE first BETWEEN ? AND ?", (first, last))
            if links:
                row = first, int(ids[-1]), len(ids), zlib.crc32(links), links
                sql.execute("INSERT INTO graphs VALUES (NULL, ?, ?, ?, ?, ?)", row)
        yield
    with database.writing() as sql:
        set_meta(sql, "graphs tended", meta(sql, "vector deletions"))


def _layout(sql: Sql) -> list[tuple[int, ...]]:
    return list(sql.execute("SELECT id, first, last, size, checksum FROM graphs ORDER BY first"))


def _next_graph(database: Database) -> tuple[int, int] | None:
    with database.reading() as sql:
        graphs = _layout(sql)
        thinned = meta(sql, "graphs tended") != meta(sql, "vector deletions")
        start = 0
        for key, first, last, size, checksum in graphs:
            if _count(sql, start, first - 1):
                return start, first - 1
            if _links(sql, key, checksum) is None or (thinned and _count(sql, first, last) < _ALIVE * size):
                return first, last
            start = last + 1
        if _count(sql, start, _END) < SMALLEST_GRAPH:
            return None
        # A small last graph takes in the newcomers, so that graphs stay few.
        return (graphs[-1][1] if graphs and graphs[-1][3] < LARGEST_GRAPH // 2 else start), _END


def _links(sql: Sql, key: int, checksum: int) -> bytes | None:
    """hnswlib would load damaged links without complaint."""
    links = sql.execute("SELECT links FROM graphs WHERE id = ?", (key,)).get
    return links if isinstance(links, bytes) and zlib.crc32(links) == checksum else None


def has_damaged_graph(sql: Sql) -> bool:
    return any(_links(sql, key, checksum) is None for key, *_, checksum in _layout(sql))


class Vectors:
    """Searches the vectors, keeping in memory what that needs. It may return ids that were deleted."""

    def __init__(self) -> None:
        self._layout: list[tuple[int, ...]] = []
        self._graphs: dict[int, tuple[int, int, graph.Graph]] = {}
        self._loose: list[Found] = []
        self._seen = 0

    def _refresh(self, sql: Sql) -> None:
        layout = _layout(sql)
        if layout != self._layout:
            kept, self._graphs, self._loose, self._seen = self._graphs, {}, [], 0
            for key, first, last, _, checksum in layout:
                if key in kept:
                    self._graphs[key] = kept.pop(key)
                elif (links := _links(sql, key, checksum)) and len((found := _between(sql, first, last))[0]):
                    self._graphs[key] = first, last, graph.Graph(links, *found)
                else:
                    continue  # The next graph's gap, or the tail, takes its vectors.
                self._take(sql, first - 1)
                self._seen = last
            self._layout = layout
        self._take(sql, _END)

    def _take(self, sql: Sql, last: int) -> None:
        ids, matrix = _between(sql, self._seen + 1, last)
        if len(ids):
            self._seen = int(ids[-1])
            if self._loose and len(self._loose[-1][0]) < SMALLEST_GRAPH:
                earlier = self._loose.pop()
                ids, matrix = np.concatenate([earlier[0], ids]), np.concatenate([earlier[1], matrix])
            self._loose.append((ids, matrix))

    def nearest(self, sql: Sql, vector: Floats, count: int) -> Found:
        """Vector ids and inner products, best first. Fewer than `count` means that there are no more."""
        self._refresh(sql)
        found = [_scored(part, vector) for part in self._loose]
        for first, last, searchable in self._graphs.values():
            found.append(searchable.nearest(vector, count) or _scored(_between(sql, first, last), vector))
        if not found:
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        ids, scores = (np.concatenate(column) for column in zip(*found, strict=True))
        best = np.argsort(-scores, kind="stable")[:count]
        return ids[best], scores[best]


def _scored(part: Found, vector: Floats) -> Found:
    return part[0], inner_products(part[1], vector)


def inner_products(matrix: Floats, vector: Floats) -> Floats:
    # Unlike BLAS, einsum gives equal rows equal results wherever they stand, so ties stay ties.
    products: Floats = np.einsum("ij,j->i", matrix, vector) if len(matrix) else np.zeros(0, np.float32)
    return products
