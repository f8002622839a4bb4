"""HTML."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from localhyde.documents.cleaning import clean
from localhyde.documents.model import Block
from localhyde.documents.parts import Source
from localhyde.documents.readers.decoding import decode
from localhyde.documents.readers.outline import Paragraph, sections

_UNSEEN = ["script", "style", "template", "rt", "rp", "del"]
_BLOCKS = (
    "title,p,div,li,dt,dd,table,caption,blockquote,pre,section,article,aside,nav,header,footer,figure,"
    "figcaption,address,summary,hr,ul,ol,dl,form,option,h1,h2,h3,h4,h5,h6"
)
_SELF_CLOSED = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>")
"""Legal in XHTML, but an HTML parser would take the rest of the page for its content."""

# These mark the structure inside the extracted text. They are noncharacters, which no page has a use for.
_PARAGRAPH, _LINE, _LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"


def read(source: Source) -> Iterator[Block]:
    return sections(paragraphs(decode(source.stream.read())))


def paragraphs(html: str) -> Iterator[Paragraph]:
    """The text that a browser would show."""
    page = LexborHTMLParser(_SELF_CLOSED.sub("", clean(html)))
    for node in reversed(page.css(",".join(_UNSEEN))):
        node.decompose()
    for node in page.css("br,tr"):
        node.insert_after(_LINE)
    for node in page.css("td,th"):
        node.insert_after(" ")
    for node in page.css(_BLOCKS):
        level = int(node.tag[1]) if node.tag and node.tag[1:].isdigit() else 0
        node.insert_before(_PARAGRAPH + _LEVEL * level)
        node.insert_after(_PARAGRAPH)
    for piece in (page.root.text() if page.root else "").split(_PARAGRAPH):
        lines = (" ".join(line.split()) for line in piece.lstrip(_LEVEL).split(_LINE))
        yield Paragraph("\n".join(lines), piece.count(_LEVEL))
