"""Plain text and source code, verbatim."""

from collections.abc import Iterator
from os import SEEK_END

from localhyde.documents.limits import LIMITS, MB
from localhyde.documents.model import Block
from localhyde.documents.parts import Gap, Part, Source
from localhyde.documents.readers.decoding import open_text

_BLOCK_CHARACTERS = 1_000_000
"""Python stores a whole string at the width of its widest character, so a long log is kept in pieces."""


def read(source: Source) -> Iterator[Part]:
    # Asking for the limit outright would allocate it for every small file.
    size = source.stream.seek(0, SEEK_END)
    source.stream.seek(0)
    text = open_text(source.stream.read(min(size, LIMITS.characters)))
    line = 1
    while piece := text.read(_BLOCK_CHARACTERS) + text.readline():
        yield Block(piece, line=line)
        line += piece.count("\n")
    if size > LIMITS.characters:
        yield Gap(f"passes the limit of {LIMITS.characters / MB:g} MB of text; the rest is not searched")
