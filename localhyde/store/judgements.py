"""The user's judgements: which documents answer which questions. Unlike notes, none may be lost."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from localhyde.store.database import Sql, bump, set_meta

VERSION = "judgements version"


class Judgement(NamedTuple):
    question: str
    path: str
    """Relative to the index's folder."""
    member: str
    grade: int
    """0 is not relevant, and higher is better."""


def listed(sql: Sql, question: str | None = None) -> list[Judgement]:
    rows = sql.execute(
        "SELECT question, path, member, grade FROM judgements WHERE path NOT NULL AND "
        f"{'?1 IS NULL' if question is None else 'question = ?1'} ORDER BY 1, 2, 3",
        (question,),
    )
    return [Judgement(text, os.fsdecode(path), member, grade) for text, path, member, grade in rows]


def passages(sql: Sql, question: str) -> list[tuple[int, int]]:
    """The passages of the documents that were judged for a question, each with its grade."""
    statement = """SELECT passages.id, grade FROM judgements JOIN files USING (path)
                   JOIN documents ON file = files.id AND judgements.member IN ('', documents.member)
                   JOIN passages ON document = documents.id WHERE question = ? ORDER BY judgements.member"""
    return list(sql.execute(statement, (question,)))


def put(sql: Sql, judgements: Iterable[Judgement]) -> None:
    sql.executemany(
        "REPLACE INTO judgements (question, path, member, grade) VALUES (?, ?, ?, ?)",
        ((question, os.fsencode(path), member, grade) for question, path, member, grade in judgements),
    )
    bump(sql, VERSION)


def withdraw(sql: Sql, question: str, path: str, member: str) -> None:
    _delete(sql, "question = ? AND path = ? AND member = ?", question, os.fsencode(path), member)


def clear(sql: Sql) -> None:
    _delete(sql, "true")


def _delete(sql: Sql, condition: str, *parameters: str | bytes) -> None:
    sql.execute(f"DELETE FROM judgements WHERE {condition}", parameters)
    if sql.changes():
        sql.execute("DELETE FROM familiar WHERE question NOT IN (SELECT question FROM judgements)")
        set_meta(sql, "to erase", True)
        bump(sql, VERSION)


def _stamp(signature: str) -> str:
    """A file's size, time of change and inode. A rename changes only the rest."""
    parts = signature.split()
    return " ".join(parts[:2] + parts[3:4])


def detach(sql: Sql, path: str, signature: str) -> None:
    """The file has gone, and its name goes at once. `settle` decides about its judgements."""
    sql.execute(
        "UPDATE judgements SET path = NULL, stamp = ? WHERE path = ?", (_stamp(signature), os.fsencode(path))
    )
    if sql.changes():
        set_meta(sql, "to erase", True)
        bump(sql, VERSION)


def unindexed(sql: Sql) -> list[str]:
    """The judged paths that the index lacks, as it does after a rebuild."""
    rows = sql.execute("SELECT path FROM judgements WHERE path NOT NULL EXCEPT SELECT path FROM files")
    return [os.fsdecode(path) for (path,) in rows]


def detach_members(sql: Sql, documents: str) -> None:
    """Messages or archive members, as a JSON list of ids, have gone from a file that stays."""
    sql.execute(
        """UPDATE judgements SET path = NULL, member = '', stamp = '' WHERE (path, member) IN (
               SELECT files.path, gone.member FROM json_each(?1) JOIN documents AS gone ON gone.id = value
               JOIN files ON files.id = gone.file WHERE gone.member != '' AND NOT EXISTS (
                   SELECT 1 FROM documents WHERE file = gone.file AND member = gone.member
                   AND id NOT IN (SELECT value FROM json_each(?1))))""",
        (documents,),
    )


def settle(sql: Sql) -> None:
    """Judgements follow a renamed file and go with a deleted one, as does a question only it answered."""
    stamps = {stamp for (stamp,) in sql.execute("SELECT stamp FROM judgements WHERE path IS NULL")}
    if not stamps:
        return
    for path, signature in list(sql.execute("SELECT path, signature FROM files")):
        if (stamp := _stamp(signature)) and stamp in stamps:
            statement = "UPDATE OR IGNORE judgements SET path = ?, stamp = NULL WHERE stamp = ?"
            sql.execute(statement, (path, stamp))
    bump(sql, VERSION)
    _delete(
        sql,
        """path IS NULL OR question IN (
               SELECT question FROM judgements WHERE grade > 0 GROUP BY question HAVING count(path) = 0)""",
    )
