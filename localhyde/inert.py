"""Making text from documents, file names and queries harmless on a terminal."""

import re

# Control characters, direction overrides, and the surrogates that stand for a name's undecodable bytes.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Keeps newlines, tabs and the length, so that marks stay where they were."""
    return _ACTIVE.sub("\ufffd", text)


def inert_line(text: str) -> str:
    return inert(text).replace("\n", " ").replace("\t", " ")
