"""Which language a text is in, and how its words are stemmed."""

import threading
from functools import cache

import pycld2
import regex
import Stemmer

_STEMMERS = {
    "Latin": "en ca cs da de eo es et eu fi fr ga hu id it lt nl no pl pt ro sr st sv tr",
    "Cyrillic": "ru sr",
    "Arabic": "ar fa",
    "Devanagari": "hi ne",
    "Greek": "el",
    "Armenian": "hy",
    "Tamil": "ta",
    "Hebrew": "yi",
}
"""By script. The first language of each serves words that stray into a document of another script."""
_SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{{script}}})" for script in _STEMMERS))
_NOT_WORDS = regex.compile(r"[^\p{L}\p{M}]+")
_stemming = threading.Lock()  # A stemmer keeps state between calls.


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "" when the text is too short or too mixed to tell."""
    step = max(len(text) // 4, 1000)
    sample = _NOT_WORDS.sub(" ", " ".join(text[start : start + 1000] for start in range(0, len(text), step)))
    long = len(sample) > 200
    reliable, _, ((_, name, percent, _), *_) = pycld2.detect(sample, isPlainText=True, bestEffort=long)
    code: str = name.partition("-")[0]
    # Plain Russian prose is often called unreliable, with half of it recognised and no rival.
    return code if (reliable or (long and percent >= 40)) and code not in ("un", "xx", "xxx") else ""


@cache
def _stemmer(script: str, language: str) -> Stemmer.Stemmer:
    known = _STEMMERS[script].split()
    return Stemmer.Stemmer(language if language in known else known[0], 0)


def stem(word: str, language: str) -> str:
    script = _SCRIPT.match(word)
    if not script or not script.lastgroup:
        return word
    with _stemming:
        return str(_stemmer(script.lastgroup, language).stemWord(word)) or word
