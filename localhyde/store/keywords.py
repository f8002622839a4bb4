"""The keyword index: FTS5 keeps the postings and scores one term at a time."""

import math
from collections import OrderedDict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localhyde.store.database import Sql, bump, id_list, meta, set_meta
from localhyde.store.terms import ANALYSIS, UNSPACED, indexed, phrase_test, token_terms, tokens

Ids = NDArray[np.int64]
_MANY = 2000
_UNSCORED = 0.8
"""A little under the weight of one occurrence in a passage of average length."""
_CACHED_POSTINGS = 4_000_000
_SOURCES = """SELECT passages.id, name, heading, text, language
              FROM passages JOIN documents ON documents.id = document"""


class Postings(NamedTuple):
    passages: Ids
    """Ascending."""
    weights: NDArray[np.float64]
    """BM25 without its factor for the term's rarity, which depends on all the folders being searched."""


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


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


class Keywords:
    """Reads the keyword index. As a user types, only the last word is not in its cache."""

    def __init__(self) -> None:
        self._version = None
        self._cache: OrderedDict[str, Postings] = OrderedDict()
        self._cached = 0
        self.size = 0
        self.languages: dict[str, int] = {}
        """How many documents are in each."""

    def refresh(self, sql: Sql) -> None:
        version = meta(sql, "text version")
        if version != self._version:
            self._cache.clear()
            self._version, self._cached = version, 0
            self.size = sql.execute("SELECT count(*) FROM passages").get
            self.languages = dict(sql.execute("SELECT language, count(*) FROM documents GROUP BY 1"))

    def postings(self, sql: Sql, term: str, *, prefix: bool = False) -> Postings:
        expression = _quoted(term) + "*" * prefix
        if expression not in self._cache:
            self._cache[expression] = found = self._read(sql, expression, prefix)
            self._cached += len(found.passages) + 100
            while self._cached > _CACHED_POSTINGS and len(self._cache) > 1:
                self._cached -= len(self._cache.popitem(last=False)[1].passages) + 100
        self._cache.move_to_end(expression)
        return self._cache[expression]

    def _read(self, sql: Sql, expression: str, prefix: bool) -> Postings:
        listed = sql.execute("SELECT group_concat(rowid, ' ') FROM terms(?)", (expression,)).get
        passages = np.fromstring(listed or "", np.int64, sep=" ")
        # Scoring costs ten times what listing does. It is not worth it for thousands of passages that
        # match half a word, or a word so common that it hardly counts.
        if len(passages) > (_MANY if prefix else max(_MANY * 5, self.size // 4)):
            return Postings(passages, np.full(len(passages), _UNSCORED))
        scores = np.fromiter(
            chain.from_iterable(sql.execute("SELECT bm25(terms) FROM terms(?)", (expression,))), np.float64
        )
        # FTS5's own factor for rarity, which is nil for a term in half the passages of a tiny folder.
        rarity = math.log((self.size - len(passages) + 0.5) / (len(passages) + 0.5))
        return Postings(passages, scores / -(rarity if rarity > 0 else 1e-6))

    def phrase(self, sql: Sql, phrase: str, *, exact: bool) -> dict[int, int]:
        """The passages that hold these words in a row, each with its document. `exact` turns stemming off."""
        expressions = set()
        for language in self.languages:
            found = [token_terms(token, language) for token in tokens(phrase)]
            if words := [word for terms in found for word in terms.words or terms.extras]:
                # Character pairs depend on where a run starts, so they cannot be asked for in order.
                loose = UNSPACED.search(phrase)
                expressions.add(" ".join(map(_quoted, words)) if loose else _quoted(" ".join(words)))
        if not expressions:
            return {}
        texts = ", text, passages.heading, documents.name" if exact else ""
        rows = sql.execute(
            f"""SELECT passages.id, document {texts} FROM terms(?)
                JOIN passages ON passages.id = terms.rowid JOIN documents ON documents.id = document""",
            (" OR ".join(f"({expression})" for expression in sorted(expressions)),),
        )
        holds = phrase_test(phrase)
        return {row[0]: row[1] for row in rows if not exact or any(map(holds, row[2:]))}
