"""CSV and its relatives."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from localhyde.documents.limits import LIMITS
from localhyde.documents.model import Block
from localhyde.documents.parts import Source
from localhyde.documents.readers.decoding import open_text
from localhyde.documents.readers.tables import table_blocks


def read(source: Source) -> Iterator[Block]:
    csv.field_size_limit(LIMITS.characters)
    text = open_text(source.stream.read())
    sample = list(islice(text, 200))
    text.seek(0)
    separator = max("\t;,|", key=lambda candidate: _rows_in_agreement(sample, candidate))
    return table_blocks(csv.reader(text, delimiter=separator, skipinitialspace=True))


def _rows_in_agreement(lines: list[str], separator: str) -> int:
    """csv.Sniffer wants all rows to agree, which a title above the table prevents."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
