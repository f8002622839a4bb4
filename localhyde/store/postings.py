"""Reading the keyword index: where a term occurs, and with what BM25 weight."""

from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localhyde.store.catalog import Catalog, Ids, numbers
from localhyde.store.database import Sql, id_list
from localhyde.store.term_keys import occurrences
from localhyde.store.terms import UNSPACED, phrase_test, token_terms, tokens

_K1, _B = 1.2, 0.75
_CACHED = 12_000_000
_LAST_LETTER = "\U0010ffff"


class Postings(NamedTuple):
    passages: NDArray[np.int32]
    """Ascending."""
    weights: NDArray[np.float32]
    """BM25 without its factor for the term's rarity, which depends on all the folders being searched."""


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'


class Keywords:
    """As a user types, only the last word is not in its cache.

    FTS5's own `bm25` looks up the length of every match, which takes ten times as long as listing them.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._version = catalog.version
        self._cache: OrderedDict[tuple[str, str], Postings] = OrderedDict()
        self._cached = 0

    def postings(self, sql: Sql, term: str, *, prefix: bool = False) -> Postings:
        if self._version != self._catalog.version:
            self._cache.clear()
            self._version, self._cached = self._catalog.version, 0
        bounds = term, term + _LAST_LETTER * prefix
        if bounds not in self._cache:
            self._cache[bounds] = found = self._read(sql, *bounds)
            self._cached += len(found.passages) + 100
            while self._cached > _CACHED and len(self._cache) > 1:
                self._cached -= len(self._cache.popitem(last=False)[1].passages) + 100
        self._cache.move_to_end(bounds)
        return self._cache[bounds]

    def _read(self, sql: Sql, first: str, last: str) -> Postings:
        terms = "term = ?1 AND ?2 NOT NULL" if first == last else "term BETWEEN ?1 AND ?2"
        listed = sql.execute(f"SELECT group_concat(doc) FROM {occurrences(sql)} WHERE {terms}", (first, last))
        passages, counts = np.unique(numbers(listed.get).astype(np.int32), return_counts=True)
        counts = counts.astype(np.float32)
        lengths = self._catalog.lengths[passages] / self._catalog.mean_length
        return Postings(passages, counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * lengths)))

    def phrase(self, sql: Sql, phrase: str, *, exact: bool) -> Ids:
        """The passages that hold these words in a row, ascending. `exact` turns stemming off."""
        expressions = set()
        for language in self._catalog.languages:
            found = [token_terms(token, language) for token in tokens(phrase)]
            if words := [word for terms in found for word in terms.words or terms.extras]:
                # Character pairs depend on where a run starts, so they cannot be asked for in order.
                loose = UNSPACED.search(phrase)
                expressions.add(" ".join(map(_quoted, words)) if loose else _quoted(" ".join(words)))
        either = " OR ".join(f"({expression})" for expression in sorted(expressions))
        ids = numbers(either and sql.execute("SELECT group_concat(rowid) FROM terms(?)", (either,)).get)
        if not exact:
            return ids
        rows = sql.execute(
            "SELECT text, heading, name FROM json_each(?) JOIN passages ON passages.id = value "
            "JOIN documents ON documents.id = document ORDER BY key",
            (id_list(ids.tolist()),),
        )
        holds = phrase_test(phrase)
        return ids.compress([any(map(holds, row)) for row in rows])
