"""The words of a question or hypothesis, as the keyword arm looks for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from localhyde.documents.sentences import Span
from localhyde.store.terms import TOKEN, UNSPACED, fold, token_terms, tokens

# Rarity quiets the function words of any language, except those that only questions use.
FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any anyone anything are as at be because been before
    being between both but by can can't cannot could did didn't do does doesn't doing don't each for
    from had has have having he her here him his how i i'd i'll i'm i've if in into is isn't it its
    just may me might more most much must my no nor not of on only or other our shall she should so
    some someone something such than that the their them then there these they this those through to
    too us very was we were what when where whether which while who whom whose why will with won't
    would you your""".split()  # noqa: SIM905
)
_MOST_WORDS = 96
_SHORTEST_PREFIX = 3
_CODE = regex.compile(r"(?=.*\d)(?=.*[\p{L}.:/-]).{4,}|\w+_\w+|\p{Ll}{2,}\p{Lu}\p{Ll}\w+")


class Word(NamedTuple):
    forms: frozenset[str]
    """Its term in each language of the index. A passage scores by the best of them."""
    prefix: str = ""
    """Also matches every term that starts with this."""


def is_code(token: str) -> bool:
    return bool(_CODE.fullmatch(token)) and not UNSPACED.match(token)


def content_tokens(text: str) -> list[str]:
    def is_content(token: str) -> bool:
        acronym = len(token) > 1 and token.isupper() and not text.isupper()  # WHO, IT, US
        return acronym or token.lower().replace("’", "'").removesuffix("'s") not in FUNCTION_WORDS

    return [token for token in tokens(text) if is_content(token)]


def _words(token: str, languages: Iterable[str]) -> list[Word]:
    analyses = [(*terms.words, *terms.extras) for terms in (token_terms(token, code) for code in languages)]
    return [Word(frozenset(forms)) for forms in zip(*analyses, strict=True)]


def whole(token: str, languages: Iterable[str]) -> Word:
    """A code as one term, however it is punctuated."""
    analyses = (token_terms(token, language) for language in languages)
    return Word(frozenset(t.words[0] if len(t.words) == 1 else t.extras[-1] for t in analyses if t.words))


def words_of(
    text: str, languages: Iterable[str], *, typing: bool = False, open_ended: bool = False
) -> list[Word]:
    every = tokens(text)
    # A question opens with the commonest words, which are slow to score and say nothing yet.
    chosen = content_tokens(text) or (sorted(every, key=len)[-1:] if typing else every)
    found = [word for token in chosen for word in _words(token, languages)]
    if typing and open_ended and every:
        typed = regex.split(r"[\W_]", fold(every[-1]))[-1]
        if len(typed) >= _SHORTEST_PREFIX and not UNSPACED.match(typed) and typed not in FUNCTION_WORDS:
            last = _words(typed, languages)[:1]
            found = [word._replace(prefix=typed) if word in last else word for word in found]
    return found[:_MOST_WORDS]


# The same passages are marked again at every keystroke.
@lru_cache(maxsize=256)
def _places(text: str) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {}
    for token in TOKEN.finditer(text):
        places.setdefault(token[0], []).append(token.span())
    return places


@lru_cache(maxsize=1 << 14)
def _terms(token: str, language: str) -> tuple[str, ...] | None:
    """The token as it is spelled, then its terms. None for a script without spaces."""
    words, extras = token_terms(token, language)
    return None if UNSPACED.match(token) else (fold(token), *words, *extras)


@dataclass(frozen=True)
class Marker:
    """Finds the query's words in a text, to show them."""

    terms: frozenset[str] = frozenset()
    prefixes: tuple[str, ...] = ()

    @classmethod
    def of(cls, words: list[Word]) -> "Marker":
        terms = frozenset(form for word in words for form in word.forms)
        return cls(terms, tuple(word.prefix for word in words if word.prefix))

    def marks(self, text: str, language: str) -> list[Span]:
        spans: list[Span] = []
        for token, places in _places(text).items():
            terms = _terms(token, language)
            if terms is None:
                spans += [span for place in places for span in self._in_run(text, *place)]
            elif not self.terms.isdisjoint(terms) or terms[0].startswith(self.prefixes):
                spans += places
        return sorted(spans)

    def _in_run(self, text: str, start: int, end: int) -> list[Span]:
        pairs = [term for term in self.terms if len(term) == 2]
        width = 2 if any(UNSPACED.match(pair) for pair in pairs) else 1
        spans: list[Span] = []
        for at in range(start, end - width + 1):
            if fold(text[at : at + width]) in self.terms:
                spans.append((spans.pop()[0] if spans and spans[-1][1] >= at else at, at + width))
        return spans
