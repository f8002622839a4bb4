"""What a search must know of every passage, as arrays by passage id, kept in memory."""

import numpy as np
from numpy.typing import NDArray

from localhyde.store.database import Sql, id_list, meta

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
_FTS_COLUMNS = 4
_FEW = 20_000
"""More rows than this are read sooner from a whole SQL index than from their own pages."""


def numbers(listed: str | None) -> Ids:
    """From `group_concat`, which is ten times as quick as fetching rows."""
    return np.fromstring(listed or "", np.int64, sep=",")


def _pairs(sql: Sql, column: str, source: str, *parameters: object) -> tuple[Ids, Ids]:
    statement = f"SELECT group_concat(passages.id), group_concat({column}) FROM {source}"
    ids, values = sql.execute(statement, parameters).get
    return numbers(ids), numbers(values)


def _lengths(sizes: str) -> NDArray[np.float64]:
    """FTS5 keeps each row's size as one varint per column: seven bits a byte, the top bit for "more"."""
    data = np.frombuffer(bytes.fromhex(sizes), np.uint8)
    more, values = data >= 128, (data & 127).astype(np.int32)
    values[more] <<= 7
    values[:-1][more[:-1] & more[1:]] <<= 7
    return np.bincount((np.cumsum(~more, dtype=np.int32) - ~more) // _FTS_COLUMNS, values)  # type: ignore[return-value]


class Catalog:
    def __init__(self) -> None:
        self.version = None
        self.alive: Mask = np.zeros(1, bool)
        self.documents = np.zeros(1, np.int32)
        self.lengths = np.zeros(1, np.float32)
        """In terms."""
        self.size = 0
        self.mean_length = 1.0
        self.languages: dict[str, int] = {}
        """How many documents are in each."""
        self._vectors = np.zeros(1, np.int32)
        self._vectors_version = None

    def refresh(self, sql: Sql) -> None:
        """No id is given out twice, so only newer passages need reading."""
        if (version := meta(sql, "text version")) == self.version:
            return
        seen, size = len(self.alive) - 1, sql.execute("SELECT count(*) FROM passages").get
        source = "passages INDEXED BY passages_by_document" if size - self.size > _FEW else "passages"
        ids, documents = _pairs(sql, "document", f"{source} WHERE id > ?", seen)
        if len(ids):
            sizes = sql.execute("SELECT group_concat(hex(sz), '') FROM terms_docsize WHERE id > ?", (seen,))
            lengths, growth = _lengths(sizes.get), (0, ids.max() - seen)
            self.documents, self.lengths = np.pad(self.documents, growth), np.pad(self.lengths, growth)
            self.documents[ids], self.lengths[np.sort(ids)] = documents, lengths
            self.alive = np.pad(self.alive, growth)
            self.alive[ids] = True
        if size != np.count_nonzero(self.alive):
            alive = numbers(sql.execute("SELECT group_concat(id) FROM terms_docsize").get)
            self.alive = np.zeros_like(self.alive)
            self.alive[alive] = True
        self.mean_length = float(self.lengths[self.alive].sum(dtype=np.float64)) / max(size, 1) or 1.0
        self.languages = dict(sql.execute("SELECT language, count(*) FROM documents GROUP BY 1"))
        self.version, self.size = version, size

    def vectors(self, sql: Sql) -> NDArray[np.int32]:
        """Each passage's vector id, or 0. Only filtered searches need it, so it is read on demand."""
        if (version := sql.pragma("data_version")) != self._vectors_version:
            self._vectors = np.pad(self._vectors, (0, len(self.alive) - len(self._vectors)))
            news = self.alive & (self._vectors == 0)
            news[numbers(sql.execute("SELECT group_concat(id) FROM passages WHERE vector IS NULL").get)] = 0
            if np.count_nonzero(news) > _FEW:
                ids, vectors = _pairs(sql, "vector", "passages WHERE vector > 0")
            else:
                listed = id_list(np.flatnonzero(news).tolist())
                ids, vectors = _pairs(
                    sql, "vector", "json_each(?) JOIN passages ON passages.id = value", listed
                )
            self._vectors[ids], self._vectors_version = vectors, version
        return self._vectors
