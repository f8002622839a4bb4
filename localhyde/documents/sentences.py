"""Where sentences end."""

from itertools import pairwise

import regex

SENTENCE_END = regex.compile(
    r"""(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|No|Art|Sec|Fig|St|vs|cf|e\.g|i\.e|\p{Lu}))"""
    r"""[.!?…؟।]["'’”)\]]*\s+(?=[^\p{Ll}])|[。！？]+[」』”]?\s*"""
)
PARAGRAPH_END = regex.compile(r"\n[^\S\n]*\n\s*")
_EITHER = regex.compile(f"{SENTENCE_END.pattern}|{PARAGRAPH_END.pattern}")

Span = tuple[int, int]


def split_at(boundary: regex.Pattern[str], text: str, start: int, end: int) -> list[Span]:
    """Spans that together cover text[start:end]."""
    cuts = [match.end() for match in boundary.finditer(text, start, end) if match.end() < end]
    return list(pairwise([start, *cuts, end]))


def sentences(text: str) -> list[Span]:
    return split_at(_EITHER, text, 0, len(text))
