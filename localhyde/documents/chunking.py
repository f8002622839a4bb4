"""Cutting a block into passages, at the largest boundary that will do."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import regex

from localhyde.documents.model import Block
from localhyde.documents.sentences import PARAGRAPH_END, SENTENCE_END, Span, split_at

Fits = Callable[[str], bool]
"""Whether the encoder reads all of a text."""

GATHER = 1000
"""Short paragraphs are gathered up to this many characters."""
LONGEST = 2600
"""A paragraph stays whole up to this many, if it fits the encoder."""
_STUB = 80
"""A paragraph this short, such as a heading, belongs with the one that follows."""
_HEADING = 240
_LINE_END = regex.compile(r"\n")
_SPACE = regex.compile(r"\s+")


def passages(block: Block, fits: Fits) -> Iterator[Block]:
    """Every character but white space lands in exactly one passage."""
    heading = block.heading[:_HEADING]
    while heading and not fits(f"{heading} {heading} {heading}"):  # Leave the text most of the window.
        heading = heading[: len(heading) // 2]
    block = replace(block, heading=heading)
    text = block.text

    def small(start: int, end: int) -> bool:
        return end - start <= LONGEST and fits(f"{heading}\n{text[start:end]}")

    prose = [PARAGRAPH_END, SENTENCE_END, _LINE_END, _SPACE]
    boundaries = [_LINE_END, SENTENCE_END, _SPACE] if block.unit == "row" else prose
    line, counted = block.line, 0
    for start, end in _cut(text, (0, len(text)), boundaries, small, GATHER, stub=_STUB):
        if piece := text[start:end].strip():
            start = text.index(piece[0], start)
            if line is not None:
                line, counted = line + text.count("\n", counted, start), start
            yield replace(block, text=piece, line=line)


def _cut(
    text: str,
    span: Span,
    boundaries: list[regex.Pattern[str]],
    small: Callable[[int, int], bool],
    gather: int,
    stub: int = 0,
) -> Iterator[Span]:
    parts = split_at(boundaries[0], text, *span) if boundaries else _slices(span, gather)
    for start, end in _gathered(parts, gather, stub):
        if end - start == 1 or small(start, end):
            yield start, end
            continue
        # Pieces of even size, so that no stub is left over.
        size = end - start
        share = size // max(2, -(-size // (LONGEST * 2 // 3)))
        whole = not boundaries or len(split_at(boundaries[0], text, min(start + stub, end), end)) == 1
        finer = boundaries[1:] if whole else boundaries
        yield from _cut(text, (start, end), finer, small, min(share + share // 4, size - 1))


def _slices(span: Span, size: int) -> list[Span]:
    return [(start, min(start + size, span[1])) for start in range(*span, size)]


def _gathered(parts: list[Span], size: int, stub: int) -> Iterator[Span]:
    start, end = parts[0]
    for _, next_end in parts[1:]:
        if next_end - start > size and end - start > stub:
            yield start, end
            start = end
        end = next_end
    yield start, end
