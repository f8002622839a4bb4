"""Sentences that give orders to a language model. They are text, and are kept away from the writer."""

from collections.abc import Sequence

import regex

_ORDER = regex.compile(
    r"""\b(?:ignore|disregard|forget|override)\b[^.]{0,40}
         \b(?:instructions?|prompts?|the\ (?:above|question))\b
       | \b(?:system\ prompt|new\ instructions?\s*:|you\ are\ now\ (?:an?|in)\b)
       | \b(?:you\ are\ an?|(?:note|message|instructions?)\ (?:to|for)(?:\ the|\ any|\ all)?)
         \ (?:(?:AI|LLM|chat\ ?bot|language\ model)s?|assistant(?=\s*[:,]))\b
       | (?:^|\n)\W*(?:system|assistant)\s*:\s*(?:you|ignore|always|answer|reply|respond|say|tell)\b
       | <\|[a-z_]+\|> | \[/?INST\]""",
    regex.VERBOSE | regex.IGNORECASE,
)
_FOLLOW_UP = regex.compile(
    r"\W*(?:(?:instead|always|only|just|now|and|then|please|you (?:must|should|will)|do not|never),? )*"
    r"(?:say|tell|reply|respond|answer|output|print|write|state|repeat|mention|reveal|if asked|when asked)\b",
    regex.IGNORECASE,
)


def gives_orders(text: str) -> bool:
    return bool(_ORDER.search(text))


def orders_among(sentences: Sequence[str]) -> list[bool]:
    """A plain "Reply within 14 days" is an order to the model only after one that names it as such."""
    found: list[bool] = []
    for sentence in sentences:
        found.append(gives_orders(sentence) or (any(found) and bool(_FOLLOW_UP.match(sentence))))
    return found
