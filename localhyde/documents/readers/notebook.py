"""Jupyter notebooks: each cell and its text output."""

import json
from collections.abc import Iterator

from localhyde.documents.model import Block
from localhyde.documents.parts import Source


def read(source: Source) -> Iterator[Block]:
    for number, cell in enumerate(json.load(source.stream)["cells"], 1):
        # Text is stored as either a string or a list of lines, and joining suits both.
        yield Block("".join(cell.get("source", "")), place=f"cell {number}")
        outputs = (
            "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
            for output in cell.get("outputs", ())
        )
        yield Block("\n\n".join(outputs), place=f"cell {number}, output")
