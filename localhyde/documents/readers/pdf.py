"""PDF: each page's text, form fields and comments, OCR for scanned pages, and attached files."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from localhyde.documents.model import Block
from localhyde.documents.parts import LOCKED, Gap, Member, Part, Source, UnreadableError
from localhyde.documents.readers import ocr
from localhyde.documents.readers.pdf_text import page_text

_LONGEST_STAMP = 100
"""A scan can carry this many characters of real text: a page number, a fax header, an exhibit stamp."""
_FEWEST_OUTLINES = 50
"""A page with no text and this many shapes may have had its letters turned into curves."""
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read(source: Source) -> Iterator[Part]:
    try:
        pdf = pdfium.PdfDocument(source.stream)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(LOCKED) from error
        raise
    with closing(pdf):
        pdf.init_forms()
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            yield Gap("an XFA form, whose fields are not read; print it to PDF to search them")
        for index in range(len(pdf)):
            try:
                with closing(pdf[index]) as page:
                    yield from _read_page(pdf, page, index + 1)
            except pdfium.PdfiumError:
                yield Gap("damaged", index + 1)
        for index in range(pdf.count_attachments()):
            attachment = pdf.get_attachment(index)
            yield Member(attachment.get_name(), attachment.get_name(), partial(_open_attachment, attachment))


def _read_page(pdf: pdfium.PdfDocument, page: pdfium.PdfPage, number: int) -> Iterator[Part]:
    text = page_text(page)
    if _needs_ocr(page, text):
        try:
            ocr.require()
            picture = page.render(scale=ocr.LONGEST_SIDE / max(page.get_size())).to_pil()
            text = "\n".join([text, *(line for line in ocr.recognise(picture) if line not in text)]).strip()
        except UnreadableError as error:
            yield Gap(str(error), number)
    yield Block(text, place=f"page {number}", page=number)
    fields, comments = _annotations(pdf, page)
    yield Block("\n".join(fields), place=f"page {number}, form", page=number)
    yield Block("\n\n".join(comments), place=f"page {number}, comment", page=number)


def _needs_ocr(page: pdfium.PdfPage, text: str) -> bool:
    if len(_UNMAPPED.findall(text)) > len(text) / 3:
        return True  # Its fonts do not say which letters they draw.
    if len(text) > _LONGEST_STAMP:
        return False
    images = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if not text:
        return bool(images) or len(list(page.get_objects([raw.FPDF_PAGEOBJ_PATH]))) >= _FEWEST_OUTLINES
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _annotations(pdf: pdfium.PdfDocument, page: pdfium.PdfPage) -> tuple[list[str], list[str]]:
    """The page's filled form fields, and its comments."""
    fields, comments = [], []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
            value = _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation)
            if value.strip() not in ("", "Off"):
                fields.append(f"{_string(raw.FPDFAnnot_GetFormFieldName, pdf.formenv, annotation)}: {value}")
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            comments.append(_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        raw.FPDFPage_CloseAnnot(annotation)
    return list(dict.fromkeys(fields)), list(filter(None, comments))


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _open_attachment(attachment: pdfium.PdfAttachment) -> BytesIO:
    return BytesIO(attachment.get_data())
