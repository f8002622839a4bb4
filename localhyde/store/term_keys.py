"""Erasing deleted terms from the keys by which FTS5 finds its pages.

Each key is the start of the term that once came first on a page, and `secure-delete` leaves it there.
Any key will do that sorts after the page before and not after the page's own first term, so the next term
that is still in the index takes its place. Merging the whole index would also do, at far greater cost.
"""

from bisect import bisect_left
from collections.abc import Iterable

from localhyde.store.database import Sql

_MAIN_INDEX = b"0"


def occurrences(sql: Sql) -> str:
    """The name of a table with a row for each occurrence of each term."""
    sql.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.live USING fts5vocab (main, terms, instance)")
    return "temp.live"


def next_term(sql: Sql, start: bytes) -> bytes | None:
    """The first term of the index that does not sort before these bytes."""
    statement = f"SELECT CAST(term AS BLOB) FROM {occurrences(sql)} WHERE term >= CAST(? AS TEXT) LIMIT 1"
    term: bytes | None = sql.execute(statement, (start,)).get
    return term


def replace_stale(sql: Sql, deleted: Iterable[str]) -> None:
    sql.execute("INSERT INTO terms (terms) VALUES ('flush')")
    terms = sorted(_MAIN_INDEX + term.encode() for term in deleted)
    keys = list(sql.execute("SELECT segid, term FROM terms_idx WHERE length(term) > 1 ORDER BY 1, 2"))
    for at, (segment, key) in enumerate(keys):
        place = bisect_left(terms, key)
        if place == len(terms) or not terms[place].startswith(key):
            continue
        found = next_term(sql, key[1:])
        live = found and _MAIN_INDEX + found
        if live and live.startswith(key):
            continue
        if live and (at + 1 == len(keys) or (segment, live) < keys[at + 1]):
            sql.execute("UPDATE terms_idx SET term = ? WHERE segid = ? AND term = ?", (live, segment, key))
        else:  # No term is left up to the next key.
            sql.execute("DELETE FROM terms_idx WHERE segid = ? AND term = ?", (segment, key))
