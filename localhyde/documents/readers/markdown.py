"""Markdown, verbatim, with one block per heading."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from localhyde.documents.model import Block
from localhyde.documents.parts import Source
from localhyde.documents.readers.decoding import decode
from localhyde.documents.readers.outline import Headings

_PARSER = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


def read(source: Source) -> Iterator[Block]:
    text = decode(source.stream.read())
    lines = text.split("\n")
    # CommonMark would take the closing dashes of front matter for the underline of a heading.
    tokens = _PARSER.parse(_FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text))
    headings = Headings()
    start = 0
    for token, title in pairwise(tokens):
        if token.type == "heading_open" and token.map:
            yield Block("\n".join(lines[start : token.map[0]]), str(headings), line=start + 1)
            headings.enter(int(token.tag[1]), title.content)
            start = token.map[0]
    yield Block("\n".join(lines[start:]), str(headings), line=start + 1)
