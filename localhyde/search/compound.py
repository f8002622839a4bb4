"""Splitting a question that asks two separate things."""

import regex

from localhyde.search.words import content_tokens
from localhyde.store.languages import stem
from localhyde.store.terms import fold, tokens

_ASKING = "how|what|when|where|which|who|why"
_VERBS = "am|are|can|could|did|do|does|is|may|must|should|will"
_QUESTION = regex.compile(rf"(?:{_ASKING}|{_VERBS})\b", regex.IGNORECASE)
_JOIN = regex.compile(
    r"(?:\?\s+(?:and\s+|also,?\s+)?|[,;]?\s+and\s+(?:also\s+)?|;\s+)"
    rf"(?=(?:{_ASKING}|(?:{_VERBS})\s+(?:I|we|you|my|our|there|the|an?))\b)",
    regex.IGNORECASE,
)
_REFERS_BACK = frozenset(
    [
        "he",
        "her",
        "him",
        "his",
        "it",
        "its",
        "one",
        "ones",
        "she",
        "so",
        "such",
        "that",
        "their",
        "them",
        "these",
        "they",
        "this",
        "those",
    ]
)
_MOST_PARTS = 3
_LONGEST_PART = 16


def parts_of(question: str) -> list[str]:
    """The question is left whole unless each part could be asked alone, about something of its own."""
    parts = _JOIN.split(question)
    if not 1 < len(parts) <= _MOST_PARTS or not _QUESTION.match(question):
        return [question]
    seen: set[str] = set()
    for part in parts:
        words = [fold(token) for token in tokens(part)]
        subjects = {stem(fold(token), "en") for token in content_tokens(part)}
        leans_on_earlier = bool(seen) and (
            not _REFERS_BACK.isdisjoint(words) or subjects <= seen or len(subjects & seen) > 1
        )
        if not subjects or not 3 <= len(words) <= _LONGEST_PART or leans_on_earlier:
            return [question]
        seen |= subjects
    return parts
