"""Writing files, documents and passages, and keeping their terms in step."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from localhyde.documents.model import Block, Unsearched
from localhyde.store import judgements, keywords, notes, term_keys, vectors
from localhyde.store.database import Sql, bump, id_list, set_meta

_ERASING_COST = 20
"""Measured: erasing a passage's terms in place takes as long as deriving those of 10 to 40."""


class FileState(NamedTuple):
    signature: str
    fitted: str
    abilities: str | None


@dataclass(frozen=True)
class StoredDocument:
    member: str
    name: str
    type: str
    date: float
    language: str
    passages: Sequence[Block]


def file_states(sql: Sql, only: Iterable[str] | None = None) -> dict[str, FileState]:
    statement = "SELECT path, signature, fitted, abilities FROM files"
    if only is None:
        rows = sql.execute(statement)
    else:
        rows = sql.executemany(f"{statement} WHERE path = ?", [(os.fsencode(path),) for path in only])
    return {os.fsdecode(row[0]): FileState._make(row[1:]) for row in rows}


def count_passages(sql: Sql) -> int:
    return int(sql.execute("SELECT count(*) FROM passages").get)


def mentions(sql: Sql, path: str) -> bool:
    """Whether a file inside this path is indexed, or the walk has reported it or anything inside it."""
    bounds = [os.fsencode(path + ending) for ending in ("", "/", "0")]  # "0" comes next after the slash.
    statement = """SELECT 1 FROM files WHERE path >= ?2 AND path < ?3 UNION ALL SELECT 1 FROM unsearched
                   WHERE file IS NULL AND (path = ?1 OR path >= ?2 AND path < ?3) LIMIT 1"""
    return bool(sql.execute(statement, bounds).get)


def paths(sql: Sql) -> Iterator[str]:
    yield from [os.fsdecode(path) for (path,) in sql.execute("SELECT path FROM files")]


def documents(sql: Sql) -> list[tuple[str, str]]:
    """The path and member of each."""
    rows = sql.execute("SELECT path, member FROM files JOIN documents ON file = files.id")
    return [(os.fsdecode(path), member) for path, member in rows]


def texts(sql: Sql, within: str) -> Iterator[tuple[str, str, str]]:
    """The path, member and text of each document."""
    rows = sql.execute(
        """SELECT path, member, heading, text FROM files CROSS JOIN documents ON file = files.id
           CROSS JOIN passages ON document = documents.id ORDER BY path, document, position"""
    )
    for (path, member), passages in groupby(rows, itemgetter(0, 1)):
        if path.startswith(os.fsencode(within)):
            parts = []
            for heading, section in groupby(passages, itemgetter(2)):
                parts += [heading, *(row[3] for row in section)]
            yield os.fsdecode(path), member, "\n\n".join(filter(None, parts))


def unsearched(sql: Sql, *, walk_only: bool = False) -> list[Unsearched]:
    rows = sql.execute(
        "SELECT path, reason FROM unsearched WHERE file IS NULL OR NOT ? ORDER BY 1, 2", (walk_only,)
    )
    return [Unsearched(os.fsdecode(path), reason) for path, reason in rows]


class Edit:
    """Changes to the stored text within one transaction. `finish` brings the terms into step.

    FTS5 writes a segment whenever another statement opens a savepoint, so it is fed once, at the end.
    """

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        self._added: list[int] = []
        self._passages: list[int] = []
        self._documents: list[int] = []
        self._files: list[int] = []
        self._names: list[str] = []

    def put_left_out(self, entries: Iterable[Unsearched]) -> None:
        """Replace the list of what the walk left out."""
        self._put_unsearched(None, entries)

    def _put_unsearched(self, file: int | None, entries: Iterable[Unsearched]) -> None:
        old = self._sql.execute("DELETE FROM unsearched WHERE file IS ? RETURNING path, reason", (file,))
        dropped = set(old)
        rows = [(os.fsencode(e.path), e.reason.encode(errors="replace").decode()) for e in entries]
        self._sql.executemany("INSERT INTO unsearched VALUES (?, ?, ?)", [(file, *row) for row in rows])
        self._names += [path.decode(errors="replace") for path, _ in dropped.difference(rows)]

    def put_file(
        self,
        path: str,
        state: FileState,
        documents: Iterable[StoredDocument] | None,
        problems: Iterable[str] = (),
    ) -> None:
        """Rows that have not changed stay, so an edit costs what it touched. None keeps every document."""
        sql = self._sql
        file = sql.execute(
            "INSERT INTO files VALUES (NULL, ?1, ?2, ?3, ?4) "
            "ON CONFLICT DO UPDATE SET signature = ?2, fitted = ?3, abilities = ?4 RETURNING id",
            (os.fsencode(path), *state),
        ).get
        self._put_unsearched(file, (Unsearched(path, problem) for problem in problems))
        if documents is None:
            return
        old = defaultdict(list)
        for key, *identity in sql.execute(
            "SELECT id, member, name, language FROM documents WHERE file = ?", (file,)
        ):
            old[tuple(identity)].append(key)
        for new in documents:
            same = old[new.member, new.name, new.language]
            key = sql.execute(
                "INSERT INTO documents VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
                "ON CONFLICT DO UPDATE SET type = ?5, date = ?6 RETURNING id",
                (same.pop(0) if same else None, file, new.member, new.name, new.type, new.date, new.language),
            ).get
            self._put_passages(key, new.passages)
        self._documents += [key for keys in old.values() for key in keys]

    def _put_passages(self, document: int, passages: Sequence[Block]) -> None:
        sql = self._sql
        old = defaultdict(list)
        for key, text, heading in sql.execute(
            "SELECT id, text, heading FROM passages WHERE document = ? ORDER BY position DESC", (document,)
        ):
            old[vectors.digest(Block(text, heading)), heading].append(key)
        for position, new in enumerate(passages):
            digest, where = vectors.digest(new), (position, new.place, new.page, new.line, new.unit)
            if same := old.get((digest, new.heading)):
                sql.execute(
                    "UPDATE passages SET (position, place, page, line, unit) = (?1, ?2, ?3, ?4, ?5) "
                    "WHERE id = ?6 AND (position, place, page, line, unit) IS NOT (?1, ?2, ?3, ?4, ?5)",
                    (*where, same.pop()),
                )
            else:
                sql.execute(
                    "INSERT INTO passages "
                    "(position, place, page, line, unit, document, vector, text, heading) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (*where, document, vectors.known(sql, digest), new.text, new.heading),
                )
                self._added.append(sql.last_insert_rowid())
        self._passages += [key for keys in old.values() for key in keys]

    def remove_file(self, path: str) -> None:
        row = self._sql.execute("SELECT id, signature FROM files WHERE path = ?", (os.fsencode(path),)).get
        file, signature = row or (None, "")
        judgements.detach(self._sql, path, signature)
        if file:
            self._files.append(file)
            self._names.append(os.fsencode(path).decode(errors="replace"))
            self._put_unsearched(file, [])
            self._documents += [
                key for (key,) in self._sql.execute("SELECT id FROM documents WHERE file = ?", (file,))
            ]

    def _doubt_notes(self, passages: list[int], terms: set[str]) -> None:
        rows = self._sql.execute(
            "SELECT DISTINCT language FROM json_each(?) JOIN passages ON passages.id = value "
            "JOIN documents ON documents.id = document",
            (id_list(passages),),
        )
        languages = {language for (language,) in rows} or {""}
        named = {t for name in self._names for each in languages for t in keywords.terms_in(name, each)}
        notes.doubt(self._sql, terms | named, languages)

    def finish(self) -> None:
        sql = self._sql
        among = "IN (SELECT value FROM json_each(?))"
        rows = sql.execute(f"SELECT id FROM passages WHERE document {among}", (id_list(self._documents),))
        gone = self._passages + [key for (key,) in rows]
        afresh = len(gone) > 100 and len(gone) * _ERASING_COST > count_passages(sql)
        noted = bool(gone or self._names) and notes.exist(sql)
        deleted = keywords.terms_of(sql, gone) if noted or not afresh else set()
        if noted:
            self._doubt_notes(gone, deleted)
        if gone and not afresh:
            keywords.remove(sql, gone)
            term_keys.replace_stale(sql, deleted)
        if self._documents:
            judgements.detach_members(sql, id_list(self._documents))
        vectors.loosen(sql, gone)
        for table, keys in (("passages", gone), ("documents", self._documents), ("files", self._files)):
            if keys:
                sql.execute(f"DELETE FROM {table} WHERE id {among}", (id_list(keys),))
                set_meta(sql, "to erase", True)
        if self._names:
            set_meta(sql, "to erase", True)
        if afresh:
            keywords.rebuild(sql)
        else:
            keywords.add(sql, self._added)
        bump(sql, "text version")
