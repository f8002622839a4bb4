"""Long PDF and Office files and a scan, made of real text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import wrap

import docx
import openpyxl
import pptx
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from benchmarks.setting import COLLECTIONS
from localhyde.evaluation.collection import records

Pages = Sequence[tuple[str, str]]
"""A title and about 3,000 characters each."""


def _pdf(path: Path, pages: Pages) -> None:
    canvas = Canvas(str(path))
    for title, text in pages:
        lines = canvas.beginText(50, 790)
        lines.setFont("Times-Roman", 11)
        lines.textLines([title, "", *wrap(text, 100)])
        canvas.drawText(lines)
        canvas.showPage()
    canvas.save()


def _scan(path: Path, pages: Pages) -> None:
    _pdf(path, pages)
    first, *rest = (p.render(scale=200 / 72).to_pil() for p in pypdfium2.PdfDocument(path.read_bytes()))
    first.save(path, save_all=True, append_images=rest, resolution=200)


def _word(path: Path, pages: Pages) -> None:
    document = docx.Document()
    for title, text in pages:
        document.add_heading(title)
        for paragraph in wrap(text, 600):
            document.add_paragraph(paragraph)
    document.save(str(path))


def _slides(path: Path, pages: Pages) -> None:
    deck = pptx.Presentation()
    for title, text in pages:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(wrap(text, 300))
    deck.save(str(path))


def _workbook(path: Path, pages: Pages) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["Number", "Matter", "Amount", "Note"])
    for number, (title, text) in enumerate(pages):
        for line, note in enumerate(wrap(text, 60)):
            sheet.append([number, title[:20], line * 12.5, note])
    book.save(path)


_FILES: dict[str, tuple[Callable[[Path, Pages], None], tuple[int, ...]]] = {
    "pages.pdf": (_pdf, (200, 2000)),
    "pages.docx": (_word, (200, 2000)),
    "slides.pptx": (_slides, (100, 1000)),
    "pages.xlsx": (_workbook, (200, 2000)),
    "scanned-pages.pdf": (_scan, (1, 5)),
}


def large_files(folder: Path) -> list[Path]:
    """Each kind in two sizes, which shows whether its time grows faster than its length."""
    abstracts = records(COLLECTIONS / "scifact/corpus.jsonl")
    pages = [(a[1][:80], f"{a[2]} {b[2]}"[:4500]) for a, b in zip(abstracts, abstracts, strict=False)]
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, (write, counts) in _FILES.items():
        for count in counts:
            if not (path := folder / f"{count}-{name}").exists():
                write(draft := folder / f"draft-{name}", pages[:count])
                draft.rename(path)
            paths.append(path)
    return paths
