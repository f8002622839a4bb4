"""What a user typed: words, "phrases", -exclusions and filters. Nothing is ever a syntax error."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import regex

from localhyde.errors import InputError
from localhyde.store.terms import tokens

LONGEST = 10_000
_PIECE = regex.compile(
    r"""(?<!\S)(?P<minus>-)?(?:(?P<key>path|type|after|before|date):)?
        (?:["“„«](?P<quoted>[^"“”«»]+)["”“»]|(?P<bare>\S+))""",
    regex.VERBOSE | regex.IGNORECASE,
)
_DATE = regex.compile(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")


@dataclass(frozen=True)
class Restriction:
    """Which passages a search may return, in every mode."""

    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    excluded_paths: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    excluded_types: tuple[str, ...] = ()
    start: float = float("-inf")
    end: float = float("inf")


@dataclass(frozen=True)
class Query:
    question: str
    """The words and phrases, without any operator. Empty when there are only filters."""
    restriction: Restriction
    open_ended: bool
    """The text ends in a plain word, which the user may still be typing."""


def parse(text: str) -> Query:
    if not text.strip():
        raise InputError("The query is empty. Type some words or a question.")
    if len(text) > LONGEST:
        raise InputError(f"The query is longer than {LONGEST:,} characters. Search for its main point.")
    text = text.encode(errors="replace").decode().replace("\0", " ")
    words: list[str] = []
    lists: dict[str, tuple[str, ...]] = {}
    start, end, open_ended = Restriction.start, Restriction.end, False

    def add(name: str, *values: str) -> None:
        lists[name] = (*lists.get(name, ()), *values)

    for piece in _PIECE.finditer(text):
        key, minus, value = (piece["key"] or "").lower(), piece["minus"], piece["quoted"] or piece["bare"]
        open_ended = False
        if key in ("path", "type"):
            values = [value] if key == "path" else [kind.lstrip("*.") for kind in value.lower().split(",")]
            add(f"excluded_{key}s" if minus else f"{key}s", *values)
        elif key and not minus and (period := _period(key, value)):
            start, end = max(start, period[0]), min(end, period[1])
        elif not key and minus and tokens(value) and (piece["quoted"] or value[0].isalpha()):
            add("excluded", value)
        elif not key and piece["quoted"] and tokens(value):
            add("phrases", value)
            words.append(value)
        else:
            words.append(piece[0])
            open_ended = piece.end() == len(text) and text[-1].isalnum()
    if not words and list(lists) == ["excluded"]:  # Such as "-Wall": there is nothing to exclude it from.
        return Query(text.strip(), Restriction(start=start, end=end), False)
    return Query(" ".join(words), Restriction(**lists, start=start, end=end), open_ended)


def _period(key: str, value: str) -> tuple[float, float] | None:
    """In local time. `after:` includes the date that it names, and `before:` does not."""
    first, dots, last = value.partition("..") if key == "date" else (value, "", "")
    opening, closing = _bounds(first), _bounds(last if dots else first)
    if not opening or not closing:
        return None
    if key == "date":
        return opening[0], closing[1]
    return (opening[0], Restriction.end) if key == "after" else (Restriction.start, opening[0])


def _bounds(value: str) -> tuple[float, float] | None:
    if not (match := _DATE.fullmatch(value)):
        return None
    year, month, day = (int(number or 1) for number in match.groups())
    try:
        start = datetime(year, month, day)
        if match[3]:
            end = start + timedelta(days=1)
        else:
            end = datetime(year + month // 12, month % 12 + 1, 1) if match[2] else datetime(year + 1, 1, 1)
        return start.timestamp(), end.timestamp()
    except (ValueError, OverflowError, OSError):
        return None
