"""Codes and names, which are found by their spelling and not by their meaning."""

from dataclasses import dataclass

import numpy as np

from localhyde.search.corpus import Corpus, Scores
from localhyde.search.words import content_tokens, is_code, whole
from localhyde.store.catalog import Ids
from localhyde.store.terms import fold, tokens

_ABOVE_ALL = 16.0
_LONGEST_NAME = 4
_SAMPLE = 8
_CAPITALISED = 0.9
_FEW_WORDS = 3
"""A question with no more content words than this beside a code is about that code."""


@dataclass(frozen=True)
class Literal:
    kind: str
    bonus: Scores
    """Lifts the passages that hold it above all others."""


def literal_in(question: str, corpus: Corpus) -> Literal | None:
    """None unless the question is mostly a code or a name, and the folder holds it."""
    every, content = tokens(question), content_tokens(question)
    codes = [token for token in content if is_code(token) or (token.isdigit() and len(every) == 1)]
    if codes and len(content) - len(codes) <= _FEW_WORDS:
        kind, found = "a code", [_holders(code, corpus) for code in codes]
    elif content and len(every) <= _LONGEST_NAME and (content[0], content[-1]) == (every[0], every[-1]):
        kind, found = "a name", [corpus.phrase(question) if len(every) > 1 else _holders(every[0], corpus)]
        if not _written_as_a_name(content, found[0], corpus):
            return None
    else:
        return None
    ids, counts = np.unique(np.concatenate(found), return_counts=True)
    return Literal(kind, Scores(ids, counts.astype(np.float64) * _ABOVE_ALL)) if len(ids) else None


def _holders(token: str, corpus: Corpus) -> Ids:
    return corpus.holders(whole(token, corpus.languages))


def _written_as_a_name(words: list[str], holders: Ids, corpus: Corpus) -> bool:
    """Users type names in any case, so it is the folder's capitals that tell a name from a subject."""
    wanted = set(map(fold, words))
    sample = corpus.passages(holders[:: len(holders) // _SAMPLE + 1].tolist()).values()
    spellings = [token for passage in sample for token in tokens(passage.block.text) if fold(token) in wanted]
    return bool(spellings) and sum(token[0].isupper() for token in spellings) >= _CAPITALISED * len(spellings)
