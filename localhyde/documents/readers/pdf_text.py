"""Restores the words and paragraphs of a PDF page, which only records where each glyph is drawn."""

import ctypes
import math
import re
from contextlib import closing
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_SENTENCE_END = tuple(".!?:。！？؟")
_BROKEN_WORD = re.compile(r"\b(\w*)[\ufffe\x02](\w*)")
"""PDFium joins the two lines, and leaves a marker in place of the hyphen."""
_UNSPACED = re.compile("[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff，]{2}")
_ALEF_LAM = re.compile("[اأإآ]ل(?!له)")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def page_text(page: pdfium.PdfPage) -> str:
    """The text in reading order, with a blank line between paragraphs."""
    with closing(page.get_textpage()) as glyphs:
        text = _as_code_units(glyphs.get_text_range(errors="replace"))
        text = _ALEF_LAM.sub(lambda pair: _ordered_ligature(glyphs, pair), text)
        text = _with_paragraphs(glyphs, text, sideways=page.get_rotation() in (90, 270))
    return _BROKEN_WORD.sub(lambda halves: _rejoined(halves, text), text)


def _as_code_units(text: str) -> str:
    """PDFium counts positions in UTF-16. The pairs are joined again when the text is cleaned."""

    def pair(match: re.Match[str]) -> str:
        high, low = divmod(ord(match[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return _ASTRAL.sub(pair, text)


def _origin(glyphs: pdfium.PdfTextPage, position: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(glyphs, raw.FPDFText_GetCharIndexFromTextIndex(glyphs, position), x, y)
    return x.value, y.value


def _ordered_ligature(glyphs: pdfium.PdfTextPage, pair: re.Match[str]) -> str:
    """Reversing Arabic into reading order also reverses the two letters of the single lam-alef glyph."""
    one_glyph = math.dist(_origin(glyphs, pair.start()), _origin(glyphs, pair.start() + 1)) < 0.01
    return pair[0][::-1] if one_glyph else pair[0]


def _with_paragraphs(glyphs: pdfium.PdfTextPage, text: str, *, sideways: bool) -> str:
    lines = list(_LINE.finditer(text))
    if len(lines) < 2:
        return text.strip()
    axis = 0 if sideways else 1
    drops = [
        abs(_origin(glyphs, above.end() - 1)[axis] - _origin(glyphs, below.start())[axis])
        for above, below in pairwise(lines)
    ]
    usual_drop = median(drops)
    usual_length = median(len(line[0]) for line in lines)
    pieces = [lines[0][0]]
    for (above, below), drop in zip(pairwise(line[0] for line in lines), drops, strict=True):
        short = len(above) < 0.85 * usual_length
        # A sentence that runs on into the next column also drops far.
        if (drop > 1.3 * usual_drop and not below[0].islower()) or (short and above.endswith(_SENTENCE_END)):
            pieces.append("\n\n")
        elif short or not _UNSPACED.match(above[-1] + below[0]):
            pieces.append("\n")
        pieces.append(below)
    return "".join(pieces)


def _rejoined(halves: re.Match[str], page: str) -> str:
    """The hyphen belongs to the word in codes and names, and where the page spells it so elsewhere."""
    first, second = halves.groups()
    hyphenated = f"{first}-{second}"
    syllables = (first + second).isalpha() and (second[:1].islower() or (first + second).isupper())
    return first + second if syllables and hyphenated not in page else hyphenated
