"""Groups the paragraphs of a document without pages into blocks that a person can find."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from localhyde.documents.cleaning import one_line
from localhyde.documents.model import Block

_SHORTEST_RUN = 2000


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """A heading's level, from 1. Other text has 0."""
    place: str = ""
    """Set for what stands outside the main text, such as a footnote."""


class Headings:
    """The headings above the current point of a document."""

    def __init__(self) -> None:
        self._open: dict[int, str] = {}

    def enter(self, level: int, title: str) -> None:
        self._open = {above: text for above, text in self._open.items() if above < level}
        self._open[level] = one_line(title)

    def __str__(self) -> str:
        return " > ".join(filter(None, self._open.values()))


def sections(paragraphs: Iterable[Paragraph]) -> Iterator[Block]:
    """One block per heading, then the notes. Text under no heading is placed by paragraph numbers."""
    headings = Headings()
    texts: list[str] = []
    notes: list[Paragraph] = []
    for paragraph in paragraphs:
        if not (text := paragraph.text.strip()):
            continue
        if paragraph.place:
            notes.append(paragraph)
            continue
        if paragraph.level:
            yield from _section(texts, str(headings))
            headings.enter(paragraph.level, text)
            texts = []
        texts.append(text)
    yield from _section(texts, str(headings))
    # Every section of a document repeats its header and footer.
    for place, group in groupby(dict.fromkeys(notes), lambda note: note.place):
        yield Block(joined(group), place=place)


def sections_at(place: str, paragraphs: Iterable[Paragraph]) -> Iterator[Block]:
    """The sections of a piece that has a place of its own, such as a chapter."""
    return (replace(block, place=place) for block in sections(paragraphs))


def joined(paragraphs: Iterable[Paragraph]) -> str:
    return "\n\n".join(text for paragraph in paragraphs if (text := paragraph.text.strip()))


def _section(texts: list[str], heading: str) -> Iterator[Block]:
    if heading:
        yield Block("\n\n".join(texts), heading)
        return
    start = length = 0
    for end, text in enumerate(texts, 1):
        length += len(text)
        # Cutting where the content says, not every so many paragraphs, keeps later cuts still after an edit.
        if end == len(texts) or (length > _SHORTEST_RUN and crc32(text.encode(errors="replace")) % 8 == 0):
            place = f"paragraphs {start + 1}-{end}" if end > start + 1 else f"paragraph {end}"
            yield Block("\n\n".join(texts[start:end]), place=place)
            start, length = end, 0
