"""What an index remembers of its use: hypotheses and past queries. Losing a write costs nothing."""

import json
from collections.abc import Iterator
from contextlib import suppress

from localhyde.errors import StoreError
from localhyde.store.database import Database, Sql, meta, set_meta
from localhyde.store.keywords import terms_in
from localhyde.store.term_keys import next_term

_KEPT = {"hypotheses": 5000, "history": 200}
_WAIT = 0.5
_DOUBTED = "doubted words"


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


def _words(sql: Sql) -> Iterator[tuple[str, int, list[str]]]:
    """Each note's table and id, and what stands between its spaces."""
    for key, query in list(sql.execute("SELECT id, query FROM history")):
        yield "history", key, query.split()
    for key, question, texts in list(sql.execute("SELECT id, question, texts FROM hypotheses")):
        yield "hypotheses", key, " ".join([question, *json.loads(texts)]).split()
    # A question with no relevant document teaches nothing, and is no more than a past query.
    unanswered = "question NOT IN (SELECT question FROM judgements WHERE grade > 0)"
    for key, question in list(sql.execute(f"SELECT id, question FROM judgements WHERE {unanswered}")):
        yield "judgements", key, question.split()


def exist(sql: Sql) -> bool:
    return any(sql.execute(f"SELECT 1 FROM {table} LIMIT 1").get for table in (*_KEPT, "judgements"))


def doubt(sql: Sql, deleted: set[str], languages: set[str]) -> None:
    """Mark the words of notes that have one of these terms. A renamed file may yet bring the term back."""
    doubted = json.loads(meta(sql, _DOUBTED, "{}"))
    for word in {word for _, _, words in _words(sql) for word in words}:
        if shared := deleted.intersection(term for each in languages for term in terms_in(word, each)):
            doubted[word] = sorted(shared.union(doubted.get(word, ())))
    if doubted:
        set_meta(sql, _DOUBTED, json.dumps(doubted))


def drop_orphans(sql: Sql) -> None:
    """Delete the notes that hold a word of deleted text which no document holds any longer."""
    doubted = json.loads(meta(sql, _DOUBTED, "{}"))
    terms = {term for terms in doubted.values() for term in terms}
    gone = {term for term in terms if next_term(sql, term.encode()) != term.encode()}
    if orphans := {word for word, terms in doubted.items() if gone.intersection(terms)}:
        for table, key, words in _words(sql):
            if not orphans.isdisjoint(words):
                sql.execute(f"DELETE FROM {table} WHERE id = ?", (key,))
    sql.execute("DELETE FROM meta WHERE key = ?", (_DOUBTED,))
