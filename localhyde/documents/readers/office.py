"""Word and PowerPoint files of every age, from the one tree that office-oxide makes of them all."""

from collections.abc import Iterator
from typing import Any, Literal

from office_oxide import Document, OfficeOxideError

from localhyde.documents.model import Block
from localhyde.documents.parts import LOCKED, Gap, Part, Source, UnreadableError
from localhyde.documents.readers.outline import Paragraph, joined, sections

_PICTURES_ONLY = "pictures without text; export it as PDF to read it with OCR"


def read_word(source: Source) -> Iterator[Part]:
    tree = _parse(source, "docx", "doc")
    paragraphs = list(_paragraphs(tree))
    for section in tree:
        for key, content in section.items():
            if key.endswith(("header", "footer")):
                paragraphs += _paragraphs(content, key.rpartition("_")[2])
    yield from sections(paragraphs)
    if not joined(paragraphs) and _has_picture(tree):
        yield Gap(_PICTURES_ONLY)


def read_slides(source: Source) -> Iterator[Part]:
    for number, slide in enumerate(_parse(source, "pptx", "ppt"), 1):
        title, text = slide.get("title") or "", joined(_paragraphs(slide))
        yield Block(text, title, f"slide {number}")
        yield Block(joined(_paragraphs(slide.get("speaker_notes"))), title, f"slide {number}, notes")
        if not text and _has_picture(slide):
            yield Gap(f"slide {number}: {_PICTURES_ONLY}")


def _parse(source: Source, modern: Literal["docx", "pptx"], legacy: Literal["doc", "ppt"]) -> Any:
    content = source.stream.read()
    is_modern = content.startswith(b"PK") or source.name.lower().endswith(("x", "m"))
    try:
        return Document.from_bytes(content, modern if is_modern else legacy).to_ir()["sections"]
    except OfficeOxideError as error:
        if "encrypted" in str(error).lower():
            raise UnreadableError(LOCKED) from error
        raise


def _children(node: Any) -> list[Any]:
    if isinstance(node, dict):
        keys = ("elements", "content", "items", "nested", "rows", "cells")
        return [node[key] for key in keys if node.get(key)]
    return node if isinstance(node, list) else []


def _paragraphs(node: Any, place: str = "") -> Iterator[Paragraph]:
    match node:
        case str(text) | {"type": "code_block", "content": str(text)}:
            yield Paragraph(text, place=place)
        case {"type": "paragraph" | "heading" as kind, "content": runs}:
            text = "".join("\n" if run["type"] == "line_break" else run.get("text", "") for run in runs)
            yield Paragraph(text, node["level"] if kind == "heading" else 0, place)
        case {"cells": cells}:
            texts = (" ".join(joined(_paragraphs(cell)).split()) for cell in cells)
            yield Paragraph(" | ".join(filter(None, texts)), place=place)
        case {"type": "footnote" | "endnote" as kind, "content": content}:
            is_comment = (node.get("marker") or "").lower().startswith("comment")
            yield from _paragraphs(content, "comment" if is_comment else kind)
        case _:
            for child in _children(node):
                yield from _paragraphs(child, place)


def _has_picture(node: Any) -> bool:
    return (isinstance(node, dict) and node.get("type") == "image") or any(map(_has_picture, _children(node)))
