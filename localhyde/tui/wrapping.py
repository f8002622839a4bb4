"""Breaking text into lines as spans of it. Rich's own wrapping is too slow to run on every keystroke."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells

Span = tuple[int, int]


def wrap(text: str, width: int) -> Iterator[Span]:
    """At spaces where there are any, counting a wide character as two."""
    start = 0
    for paragraph in text.split("\n"):
        end = start + len(paragraph)
        while (stop := fitting(text, start, end, width)) < end:
            space = text.rfind(" ", start + (stop - start) // 2 + 1, stop + 1)
            yield start, stop if space < 0 else space
            start = max(stop if space < 0 else space, start + 1)
            while start < end and text[start] == " ":
                start += 1
        if start < end or not paragraph:
            yield start, end
        start = end + 1


def fitting(text: str, start: int, end: int, width: int) -> int:
    """Where as much of text[start:end] ends as fits the width."""
    piece = text[start : min(end, start + width)]
    if not piece.isascii():
        piece = text[start : min(end, start + 4 * width)]  # Combining marks take no room.
        piece = chop_cells(piece, width)[0] if cell_len(piece) > width else piece
    return start + len(piece)


def runs(line: Span, marks: Sequence[Span]) -> Iterator[tuple[int, int, bool]]:
    """The line in pieces, each with whether it is marked. `marks` are in order."""
    at, end = line
    for opening, closing in marks:
        if opening < end and closing > at:
            yield at, max(at, opening), False
            yield max(at, opening), (at := min(closing, end)), True
    yield at, end, False
