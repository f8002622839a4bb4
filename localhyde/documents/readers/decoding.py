"""Turns bytes into text."""

import io
import re

import chardet

from localhyde.documents.parts import UnreadableError

_STRAY_CONTROL = re.compile(rb"[\x07\x08\x1a]|\x1b(?![$(])")
"""Logs and DOS files hold these, and a few of them make a short text pass for binary."""


def open_text(content: bytes) -> io.TextIOWrapper:
    """The content in whatever encoding it has, with every kind of line end read as a newline."""
    # The old DOS and Macintosh code pages are left out, because they win on short Western texts.
    encoding = chardet.detect(
        _STRAY_CONTROL.sub(b" ", content),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise UnreadableError("neither text nor a supported type of document")
    return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")


def decode(content: bytes) -> str:
    return open_text(content).read()
