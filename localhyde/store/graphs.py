"""Which ranges of vectors have a graph, and building those that are due."""

import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from localhyde.store import graph, vectors
from localhyde.store.database import Database, Sql, meta

SMALLEST = 2048
"""Fewer vectors than this are searched exactly, which is as quick."""
LARGEST = 65536
_ALIVE = 0.9
"""A graph is built again once less than this share of its vectors remains."""


class Entry(NamedTuple):
    id: int
    first: int
    last: int
    size: int
    checksum: int


def layout(sql: Sql) -> list[Entry]:
    rows = sql.execute("SELECT id, first, last, size, checksum FROM graphs ORDER BY first")
    return list(map(Entry._make, rows))


def links_of(sql: Sql, entry: Entry) -> bytes | None:
    """None if they are damaged. hnswlib would load them without complaint."""
    links = sql.execute("SELECT links FROM graphs WHERE id = ?", (entry.id,)).get
    return links if isinstance(links, bytes) and zlib.crc32(links) == entry.checksum else None


def tend(database: Database, sound: set[Entry]) -> Iterator[None]:
    """Build the graphs that are missing, damaged or thinned out, pausing after each.

    `sound` collects the graphs whose links have been checked, and which need not be read again.
    """
    while work := _next(database, sound):
        first, last = work
        with database.reading() as sql:
            rows = vectors.between(sql, first, last, LARGEST)
        ids, matrix = vectors.unpacked(rows)
        del rows
        links = graph.build(ids, matrix) if len(ids) else b""
        with database.writing() as sql:
            sql.execute("DELETE FROM graphs WHERE first BETWEEN ? AND ?", (first, last))
            if links:
                row = first, int(ids[-1]), len(ids), zlib.crc32(links), links
                sql.execute("INSERT INTO graphs VALUES (NULL, ?, ?, ?, ?, ?)", row)
        yield
    with database.reading() as sql:
        noted = meta(sql, vectors.THINNED)
    if noted:
        with database.writing() as sql:
            sql.execute("DELETE FROM meta WHERE key = ?", (vectors.THINNED,))


def has_unlinked_vectors(database: Database) -> bool:
    """Whether the vectors after the last graph are enough for one."""
    with database.reading() as sql:
        start = sql.execute("SELECT ifnull(max(last) + 1, 0) FROM graphs").get
        return vectors.count_between(sql, start, vectors.END, SMALLEST) == SMALLEST


def _next(database: Database, sound: set[Entry]) -> tuple[int, int] | None:
    with database.reading() as sql:
        entries, thinned = layout(sql), json.loads(meta(sql, vectors.THINNED, "[]"))
    start = 0
    for entry in entries:
        with database.reading() as sql:  # One graph at a time, so that searches get their turn.
            if vectors.count_between(sql, start, entry.first - 1, 1):
                return start, entry.first - 1
            if (entry not in sound and not links_of(sql, entry)) or (
                entry.id in thinned
                and vectors.count_between(sql, entry.first, entry.last) < _ALIVE * entry.size
            ):
                return entry.first, entry.last
        sound.add(entry)
        start = entry.last + 1
    if not has_unlinked_vectors(database):
        return None
    # A small last graph takes in the newcomers, so that graphs stay few.
    return (entries[-1].first if entries and entries[-1].size < LARGEST // 2 else start), vectors.END
