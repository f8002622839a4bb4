"""Text to keyword terms. Documents and queries go through the same functions."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from localhyde.store.languages import stem

ANALYSIS = f"1 {Stemmer.version()} {unicodedata.unidata_version}"
"""Changes whenever a text may yield other terms, which makes an index derive its terms again."""

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Javanese}\p{Balinese}\p{Tai_Tham}\p{Yi}]&&[\p{L}\p{M}\p{Nl}]]"
)
_INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}{_INVISIBLE}]--{_UNSPACED}]"
UNSPACED = regex.compile(rf"(?V1){_UNSPACED}+")
TOKEN = regex.compile(
    rf"(?V1){_UNSPACED}+|{_LETTER}+(?:(?:[-‐‑–_./:'’@]+|(?<=\d),(?=\d{{3}})){_LETTER}+)*(?:(?<=\p{{L}})(?:\+\+|#))?"
)
"""A run of a script without spaces, or a word with whatever joins it into a code, version or identifier."""
_PART = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:\+\+|#)?")
_INNER = regex.compile(r"\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}(?!\p{Ll})|\d{3,}")
_DROPPED = regex.compile(rf"{_INVISIBLE}|ـ")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}е])\p{Mn}+")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_CLITIC = regex.compile(r"['’]s$")
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3})")
_BETWEEN_DIGITS = regex.compile(r"(?<=\d)[.:](?=\d)")
_JOINERS = regex.compile(r"[^\p{L}\p{M}\p{N}·+#]")
_WRAPPED = regex.compile(rf"(?V1)(?<={_UNSPACED})\n(?={_UNSPACED})")
_PLAIN = regex.compile(r'[("]?([A-Za-z][a-z]{0,40})[)",.;:?!]*')
"""Most chunks are one ordinary word, for which all the rules come down to its stem."""
_LONGEST = 128


class Terms(NamedTuple):
    words: tuple[str, ...]
    """In the order of the text."""
    extras: tuple[str, ...]
    """Other ways to find the same place: a code written solid, an identifier's parts, single characters."""


def _visible(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", _DROPPED.sub("", text))


def fold(text: str) -> str:
    """Without case, accents, ligatures or invisible characters."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", _visible(text).casefold()))
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def tokens(text: str) -> list[str]:
    return TOKEN.findall(_visible(text))


def phrase_test(phrase: str) -> Callable[[str], bool]:
    """Whether a text has these words in a row, whatever their case, accents and the marks between them."""

    def plain(text: str) -> str:
        return _THOUSANDS.sub("", fold(text))

    parts = _PART.findall(UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", plain(phrase)))
    whole = [
        part if UNSPACED.match(part) else rf"(?<!{_LETTER}){regex.escape(part)}(?!{_LETTER})"
        for part in parts
    ]
    pattern = regex.compile("(?V1)" + r"[^\p{L}\p{M}\p{N}]*".join(whole))
    return lambda text: bool(pattern.search(plain(text)))


@lru_cache(maxsize=1 << 15)
def token_terms(token: str, language: str) -> Terms:
    folded = fold(token)
    if UNSPACED.match(folded):
        # Word boundaries are unknown here, so every pair of neighbours is a term.
        pairs = tuple(folded[at : at + 2] for at in range(len(folded) - 1))
        return Terms(pairs, tuple(folded))
    folded = _CLITIC.sub("", _THOUSANDS.sub("", folded))
    parts = _PART.findall(folded)
    extras = [
        fold(inner)
        for part in _PART.findall(token)
        if (inner_parts := _INNER.findall(part)) != [part]
        for inner in inner_parts
    ]
    if len(parts) > 1:
        # 1.2.3 and 12.3 must differ, so a mark between digits stays.
        extras.append(_JOINERS.sub("", _BETWEEN_DIGITS.sub("·", folded)))

    def stems(words: list[str]) -> tuple[str, ...]:
        return tuple(
            word if _has_digit(word) else stem(word, language) for word in (w[:_LONGEST] for w in words)
        )

    return Terms(stems(parts), stems(extras))


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


class _Chunks(dict[str, tuple[str, str]]):
    """The terms of what stands between two spaces. Most such chunks have been seen before."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, chunk: str) -> tuple[str, str]:
        if word := _PLAIN.fullmatch(chunk):
            joined = stem(word[1].lower(), self._language), ""
        else:
            found = [token_terms(token, self._language) for token in tokens(chunk)]
            joined = " ".join(w for t in found for w in t.words), " ".join(e for t in found for e in t.extras)
        if len(self) > 150_000:
            self.clear()
        if len(chunk) < 40:
            self[chunk] = joined
        return joined


_chunks = lru_cache(maxsize=4)(_Chunks)


def indexed(text: str, language: str) -> tuple[str, str]:
    """The words and the extras of a text, each parted by spaces."""
    if not text.isascii():
        text = _WRAPPED.sub("", text)
    found = list(map(_chunks(language).__getitem__, text.split()))
    return " ".join([words for words, _ in found]), " ".join([extras for _, extras in found if extras])
