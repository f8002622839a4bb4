"""The rows of vectors: storing, reading and deleting them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from localhyde.documents.model import Block
from localhyde.store.catalog import Ids, numbers
from localhyde.store.database import Sql, id_list, meta, set_meta

Floats = NDArray[np.float32]
Found = tuple[Ids, Floats]
END = 1 << 62
THINNED = "thinned graphs"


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
        [(key, packed(vector)) for key, vector in new.items()],
    )
    sql.executemany(
        "UPDATE passages SET vector = (SELECT id FROM vectors WHERE digest = ?2) WHERE id = ?1", passages
    )


def loosen(sql: Sql, passages: list[int]) -> None:
    """Note the vectors of passages that are about to go."""
    sql.execute(
        "INSERT OR IGNORE INTO loosened SELECT vector FROM json_each(?) "
        "JOIN passages ON passages.id = value WHERE vector IS NOT NULL",
        (id_list(passages),),
    )


def sweep(sql: Sql) -> None:
    """Delete the loosened vectors that no passage uses, and note which graphs had them."""
    sql.execute("DELETE FROM loosened WHERE EXISTS (SELECT 1 FROM passages WHERE vector = loosened.vector)")
    thinned = sql.execute(
        "SELECT json_group_array(id) FROM graphs WHERE id IN (SELECT value FROM json_each(?)) "
        "OR EXISTS (SELECT 1 FROM loosened WHERE vector BETWEEN first AND last)",
        (meta(sql, THINNED, "[]"),),
    )
    set_meta(sql, THINNED, thinned.get)
    sql.execute("DELETE FROM vectors WHERE id IN loosened; DELETE FROM loosened")


def packed(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(rows: Iterable[tuple[int, bytes]]) -> Found:
    rows = list(rows)
    # Moving the bits of a float16 into place by hand is exact, and five times as quick as numpy's cast.
    bits = np.frombuffer(b"".join([half for _, half in rows]), "<i2").astype(np.int32)
    bits <<= 13
    bits &= ~0x70000000
    matrix = bits.view(np.float32)
    matrix *= 2.0**112
    return np.array([key for key, _ in rows], np.int64), matrix.reshape(len(rows), -1 if rows else 0)


def between(sql: Sql, first: int, last: int, limit: int = -1) -> list[tuple[int, bytes]]:
    statement = "SELECT id, half FROM vectors WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?"
    return list(sql.execute(statement, (first, last, limit)))


def count_between(sql: Sql, first: int, last: int, limit: int = -1) -> int:
    statement = "SELECT count(*) FROM (SELECT 1 FROM vectors WHERE id BETWEEN ? AND ? LIMIT ?)"
    return int(sql.execute(statement, (first, last, limit)).get)


def users(sql: Sql, ids: Sequence[int]) -> tuple[Ids, Ids]:
    """The passages that have one of these vectors, and for each, that vector's place in the list."""
    statement = """SELECT group_concat(passages.id), group_concat(key)
                   FROM json_each(?) JOIN passages ON vector = value"""
    passages, places = sql.execute(statement, (id_list(ids),)).get
    return numbers(passages), numbers(places)


def with_ids(sql: Sql, ids: Sequence[int]) -> Iterator[Found]:
    """Those that still exist, in batches."""
    return _batches(sql, "SELECT vectors.id, half FROM json_each(?) JOIN vectors ON vectors.id = value", ids)


def of_passages(sql: Sql, passages: Sequence[int]) -> Iterator[Found]:
    """The vectors of those that have one, in batches, by passage id."""
    statement = (
        "SELECT passages.id, half FROM json_each(?) JOIN passages ON passages.id = value "
        "JOIN vectors ON vectors.id = vector"
    )
    return _batches(sql, statement, passages)


def _batches(sql: Sql, statement: str, ids: Sequence[int]) -> Iterator[Found]:
    rows = sql.execute(statement, (id_list(ids),))
    while batch := list(islice(rows, 256)):
        yield unpacked(batch)


def inner_products(matrix: Floats, vector: Floats) -> Floats:
    # Unlike BLAS, einsum gives equal rows equal results wherever they stand, so ties stay ties.
    products: Floats = np.einsum("ij,j->i", matrix, vector) if len(matrix) else np.zeros(0, np.float32)
    return products
