"""Rows of cells as text, each with its column headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from localhyde.documents.cleaning import one_line
from localhyde.documents.model import Block

_ROWS_EXAMINED = 30
_ROWS_PER_BLOCK = 10_000
_LONGEST_HEADING = 120
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d$)[-+$€£]?\d[\d.,]*%?")
"""A number, unless it may be a year, which does head columns."""


def table_blocks(table: Iterable[Iterable[str]], place: str = "") -> Iterator[Block]:
    """One line for every row, empty or not, so that line numbers are row numbers."""
    lines = _lines([one_line(cell) for cell in row] for row in table)
    first = 1
    while batch := list(islice(lines, _ROWS_PER_BLOCK)):
        yield Block("\n".join(batch), place=place, line=first, unit="row")
        first += len(batch)


def _lines(rows: Iterator[list[str]]) -> Iterator[str]:
    top = list(islice(rows, _ROWS_EXAMINED))
    heading_row = _heading_row(top)
    headings: list[str] = []
    for index, row in enumerate(chain(top, rows)):
        pairs = zip_longest(headings, row, fillvalue="")
        yield " | ".join(f"{heading}: {cell}" if heading else cell for heading, cell in pairs if cell)
        if index == heading_row:
            headings = row


def _heading_row(rows: list[list[str]]) -> int | None:
    """The first row that is about as wide as the table and not set apart from it, if it holds only labels."""
    widths = [sum(map(bool, row)) for row in rows]
    widest = max(widths, default=0)
    # The corner above a column of row labels is often empty.
    wide = [
        index
        for index, width in enumerate(widths)
        if width >= 2 and width + (not rows[index][0]) >= 0.7 * widest
    ]
    if not wide:
        return None
    index = next((index for index in wide if any(widths[index + 1 : index + 2])), wide[0])
    is_data = any(len(cell) > _LONGEST_HEADING or _AMOUNT.fullmatch(cell) for cell in rows[index])
    return None if is_data else index
