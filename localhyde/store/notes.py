"""What an index remembers of its use: hypotheses and past queries. Losing a write costs nothing."""

import json
from contextlib import suppress

from localhyde.errors import StoreError
from localhyde.store.database import Database

_KEPT = {"hypotheses": 5000, "history": 200}
_WAIT = 0.5


def _note(database: Database, table: str, row: tuple[str | bytes, ...]) -> None:
    with suppress(StoreError), database.writing(_WAIT) as sql:
        sql.execute(f"REPLACE INTO {table} VALUES (NULL{', ?' * len(row)})", row)
        sql.execute(f"DELETE FROM {table} WHERE id <= last_insert_rowid() - ?", (_KEPT[table],))


def hypotheses(database: Database, request: bytes) -> list[str] | None:
    with database.reading() as sql:
        texts = sql.execute("SELECT texts FROM hypotheses WHERE request = ?", (request,)).get
    return None if texts is None else list(json.loads(texts))


def keep_hypotheses(database: Database, request: bytes, question: str, texts: list[str]) -> None:
    _note(database, "hypotheses", (request, question, json.dumps(texts, ensure_ascii=False)))


def history(database: Database) -> list[str]:
    """Newest first."""
    with database.reading() as sql:
        return [query for (query,) in sql.execute("SELECT query FROM history ORDER BY id DESC")]


def keep_query(database: Database, query: str) -> None:
    _note(database, "history", (query,))
