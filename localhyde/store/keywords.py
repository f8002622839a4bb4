"""Writing the keyword index. FTS5 keeps the postings."""

from collections.abc import Iterable

from localhyde.store.database import Sql, bump, id_list, meta, set_meta
from localhyde.store.terms import ANALYSIS, indexed

_SOURCES = """SELECT passages.id, name, heading, text, language
              FROM passages JOIN documents ON documents.id = document"""


def _columns(
    passage: int, name: str, heading: str, text: str, language: str
) -> tuple[int, str, str, str, str]:
    name_words, name_extras = indexed(name, language)
    heading_words, heading_extras = indexed(heading, language)
    words, extras = indexed(text, language)
    return passage, name_words, heading_words, words, f"{name_extras} {heading_extras} {extras}"


def _insert(sql: Sql, rows: Iterable[tuple[int, str, str, str, str]]) -> None:
    statement = "INSERT INTO terms (rowid, name, heading, words, extras) VALUES (?, ?, ?, ?, ?)"
    sql.executemany(statement, (_columns(*row) for row in rows))


def _stored(sql: Sql, passages: list[int]) -> Iterable[tuple[int, str, str, str, str]]:
    return sql.execute(
        f"{_SOURCES} WHERE passages.id IN (SELECT value FROM json_each(?))", (id_list(passages),)
    )


def add(sql: Sql, passages: list[int]) -> None:
    _insert(sql, _stored(sql, passages))


def remove(sql: Sql, passages: list[int]) -> None:
    """FTS5 keeps no copy of the text, so it is told the very terms that it was given."""
    statement = (
        "INSERT INTO terms (terms, rowid, name, heading, words, extras) VALUES ('delete', ?, ?, ?, ?, ?)"
    )
    sql.executemany(statement, (_columns(*row) for row in _stored(sql, passages)))


def terms_in(text: str, language: str) -> list[str]:
    return " ".join(indexed(text, language)).split()


def terms_of(sql: Sql, passages: list[int]) -> set[str]:
    return {term for row in _stored(sql, passages) for term in " ".join(_columns(*row)[1:]).split()}


def is_current(sql: Sql) -> bool:
    return bool(meta(sql, "analysis") == ANALYSIS)


def rebuild(sql: Sql) -> None:
    sql.execute("INSERT INTO terms (terms) VALUES ('delete-all')")
    _insert(sql, sql.execute(f"{_SOURCES} ORDER BY passages.id"))
    set_meta(sql, "analysis", ANALYSIS)
    bump(sql, "text version")
