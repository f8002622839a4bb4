import gzip
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
import pptx
import pytest
import xlwt
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from localhyde.documents.formats import ocr_installed
from localhyde.documents.limits import LIMITS, Limits
from localhyde.documents.members import extract
from localhyde.documents.pool import read_files


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, limits=LIMITS):
        if content is not None:
            (tmp_path / name).write_bytes(content)
        [(_, reading)] = read_files([tmp_path / name], limits)
        return reading

    return read


def blocks(reading):
    return [block for document in reading.documents for block in document.blocks]


def zipped(members):
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Der Preis betrug 15,50 €", "cp1252"), ("café", "utf-16"), ("本契約は署名日に発効する。", "shift_jis")],
)
def test_encodings_under_the_c_locale(read, monkeypatch, text, encoding):
    monkeypatch.setenv("LC_ALL", "C")
    assert blocks(read("a.txt", f"{text}\r\n".encode(encoding)))[0].text == f"{text}\n"


def test_nuls_and_lone_surrogates_are_removed(read):
    assert blocks(read("a.ipynb", rb'{"cells": [{"source": "a\u0000b \ud800"}]}'))[0].text == "ab \ufffd"


def test_markdown_keeps_lines_and_headings(read):
    found = blocks(read("a.md", b"# A\n```\n# code\n```\n## B\ntext"))
    assert [(block.heading, block.line) for block in found] == [("A", 1), ("A > B", 5)]


@pytest.mark.parametrize("separator", ",;\t")
def test_csv_rows_carry_headings_below_a_title(read, separator):
    table = "Staff, 2024\r\n\r\nName|City\r\nAnn|Oslo\r\n".replace("|", separator)
    assert blocks(read("a.csv", table.encode()))[0].text.split("\n")[3] == "Name: Ann | City: Oslo"


def test_spreadsheet_rows_keep_their_numbers(read, tmp_path):
    modern, legacy = openpyxl.Workbook(), xlwt.Workbook()
    sheet = legacy.add_sheet("Sheet")
    for row, column, value in [(3, 2, "Name"), (3, 3, "Fee"), (4, 2, "Ann"), (4, 3, 40)]:
        modern.active.cell(row, column, value)
        sheet.write(row - 1, column - 1, value)
    for name, workbook in (("a.xlsx", modern), ("a.xls", legacy)):
        workbook.save(tmp_path / name)
        [block] = blocks(read(name))
        assert block.line + block.text.split("\n").index("Name: Ann | Fee: 40") == 4


def test_word_and_powerpoint_places(read, tmp_path):
    document = docx.Document()
    document.add_heading("Terms")
    document.add_comment(document.add_paragraph("Pay soon.").runs, "Too vague")
    document.save(tmp_path / "a.docx")
    body, comment = blocks(read("a.docx"))
    assert (body.heading, body.text, comment.place) == ("Terms", "Terms\n\nPay soon.", "comment")
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    deck.slides.add_slide(deck.slide_layouts[6]).notes_slide.notes_text_frame.text = "Smile"
    deck.save(tmp_path / "a.pptx")
    assert [(block.place, block.text) for block in blocks(read("a.pptx"))] == [("slide 2, notes", "Smile")]


def test_rtf_and_html_drop_deletions(read):
    rtf = read("a.doc", rb"{\rtf1 Caf\'e9{\deleted old}{\footnote Note} \u8364?5\par}")
    assert [block.text for block in blocks(rtf)] == ["Café €5", "Note"]
    html = read("a.html", b"<h1>Fees</h1><script>x()</script><p>D<b>ue</b> <del>old</del></p>")
    assert [(block.heading, block.text) for block in blocks(html)] == [("Fees", "Fees\n\nDue")]


def test_pdf_pages_broken_words_and_a_scan(read, tmp_path):
    scan = Image.new("RGB", (600, 200), "white")
    ImageDraw.Draw(scan).text((30, 60), "Guarantee", "black", font_size=50)
    canvas = Canvas(str(tmp_path / "A.PDF"), pagesize=(600, 200))
    for page in range(1, 301):
        if page == 212:
            canvas.drawString(50, 100, "a full indem-")
            canvas.drawString(50, 86, "nity is given")
        if page == 7:
            canvas.drawImage(ImageReader(scan), 0, 0)
        canvas.showPage()
    canvas.save()
    reading = read("A.PDF")
    pages = {block.page: block.text for block in blocks(reading)}
    assert "indemnity" in pages[212]
    assert pages[7] == "Guarantee" if ocr_installed() else reading.problems[0].startswith("page 7: a scan")


def test_nested_members_are_read_dated_and_extracted(read, tmp_path):
    message = EmailMessage()
    message["Date"] = "Thu, 01 Jan 1970 00:01:00 +0000"
    archive = zipped({"bad.pdf": "junk", "../a/b.txt.gz": gzip.compress(b"clause")})
    message.add_attachment(archive, "application", "zip", filename="terms.zip")
    reading = read("Inbox", b"From a@b Thu Jan  1 00:01:00 1970\n" + message.as_bytes())
    last = reading.documents[-1]
    assert (last.blocks[0].text, last.date) == ("clause", 60)
    assert reading.problems[0].startswith("message 1 > terms.zip > bad.pdf: damaged")
    assert extract(tmp_path / "Inbox", last.member) == ("b.txt", b"clause")


@pytest.mark.parametrize(
    "limit", [{"depth": 1}, {"members": 1}, {"member_bytes": 5}, {"expanded_bytes": 5}, {"characters": 5}]
)
def test_a_passed_limit_is_stated_and_earlier_text_is_kept(read, limit):
    content = zipped({"a.txt": "memo", "b.zip": zipped({"c.txt": "deeper"})})
    reading = read("a.zip", content, Limits(**limit))
    assert blocks(reading)[0].text == "memo"
    assert "limit of" in reading.problems[0]


def test_a_stalled_reader_is_named_for_good(read):
    reading = read("a.md", b"- item\n" * 200_000, Limits(stall_seconds=0.05))
    assert "no progress" in reading.problems[0]
    assert not reading.transient


def test_a_vanished_file_is_tried_again(read):
    assert read("gone.txt").transient


def test_a_big_log_is_read_whole_and_after_the_memo(tmp_path):
    memo, log = tmp_path / "memo.txt", tmp_path / "big.log"
    memo.write_text("memo")
    log.write_text(("x" * 49 + "\n") * 1_000_000 + "end")
    (first, _), (_, reading) = read_files([memo, log])
    last = blocks(reading)[-1]
    assert (first, last.line + last.text.count("\n")) == (memo, 1_000_001)
