"""OpenDocument texts, presentations and drawings."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from localhyde.documents.model import Block
from localhyde.documents.parts import LOCKED, Source, UnreadableError
from localhyde.documents.readers.outline import Paragraph, joined, sections

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_UNSEEN = {"tracked-changes", "note-citation", "binary-data", "creator", "date", "creator-initials"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_PLACES = {"annotation": "comment", "header": "header", "footer": "footer", "notes": "notes"}


def read(source: Source) -> Iterator[Block]:
    roots = _roots(source)
    slides = roots[0].findall("{*}body/*/{*}page")
    for number, slide in enumerate(slides, 1):
        found = list(_paragraphs(slide, ""))
        for place in dict.fromkeys(paragraph.place for paragraph in found):
            text = joined(paragraph for paragraph in found if paragraph.place == place)
            yield Block(text, place=f"slide {number}, {place}" if place else f"slide {number}")
    if not slides:
        yield from sections(paragraph for root in roots for paragraph in _paragraphs(root, ""))


def _roots(source: Source) -> list[Element]:
    """The content, then the styles, which hold headers and footers."""
    if source.name.lower().endswith((".fodt", ".fodp")):
        return [fromstring(source.stream.read())]
    with ZipFile(source.stream) as package:
        names = package.namelist()
        if "META-INF/manifest.xml" in names and b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise UnreadableError(LOCKED)
        return [fromstring(package.read(name)) for name in ("content.xml", "styles.xml") if name in names]


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _paragraphs(element: Element, place: str) -> Iterator[Paragraph]:
    tag = _tag(element)
    if tag in _UNSEEN:
        return
    place = element.get(f"{_TEXT}note-class") or _PLACES.get(tag.partition("-")[0], place)
    if tag in ("p", "h"):
        level = int(element.get(f"{_TEXT}outline-level", "1")) if tag == "h" else 0
        yield Paragraph(_inline_text(element), level, place)
    for child in element:
        yield from _paragraphs(child, place)


def _inline_text(element: Element) -> str:
    """A paragraph's own text, without the notes and frames that are anchored in it."""
    pieces = [element.text or ""]
    for child in element:
        tag = _tag(child)
        if tag not in _UNSEEN and tag not in ("p", "h", "title", "desc"):
            pieces.append(_SPACES.get(tag) or _inline_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
