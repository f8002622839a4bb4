"""Editors, viewers, extraction and the clipboard."""

import zipfile
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from localhyde.tui import programs
from tests.conftest import write_files
from tests.tui.driving import searching


async def test_text_opens_in_the_editor_at_its_line_and_is_copied_with_its_citation(office, editor):
    async with searching(office) as user:
        await user.search("deposit")
        await user.press("ctrl+o")
        await user.until(lambda: editor.calls == [["+2", str(office / "legal/lease.txt")]])
        await user.press("ctrl+y")
        await user.sees("Copied")
        assert user.app.clipboard.endswith(f"within a month.\n\n— {office / 'legal/lease.txt'}, line 2\n")


async def test_a_pdf_opens_in_the_viewer_at_its_page_but_scripts_and_pages_never_do(office, editor, viewer):
    pdf = Canvas(str(office / "deed.pdf"))
    for text in ("Nothing of note on this page.", "The walrus is conveyed with the land."):
        pdf.drawString(72, 720, text)
        pdf.showPage()
    pdf.save()
    write_files(office, {"run.sh": "echo narwhal", "page.html": "<p>beluga</p>"})
    async with searching(office, viewer=f"{viewer.command} {{page}} {{path}}") as user:
        for word in ("walrus", "narwhal", "beluga"):
            await user.search(word)
            await user.press("ctrl+o")
        await user.until(lambda: viewer.calls and len(editor.calls) == 2)
    assert viewer.calls == [["2", str(office / "deed.pdf")]]


async def test_a_member_is_extracted_only_after_asking_and_cleared_on_exit(office, editor):
    with zipfile.ZipFile(office / "box.zip", "w") as archive:
        archive.writestr("inner/note.txt", "A walrus.")
    async with searching(office) as user:
        await user.search("walrus")
        await user.press("ctrl+o")
        await user.sees("Extract it?")
        await user.press("enter")
        await user.settle()
        assert not editor.calls and not user.main.outside.private
        await user.press("ctrl+o")
        await user.sees("Extract it?")
        await user.press("down", "enter")
        await user.until(lambda: editor.calls)
        copy, private = Path(editor.calls[0][-1]), user.main.outside.private
        assert copy.read_text() == "A walrus."
        assert copy.is_relative_to(private)
        assert (private.stat().st_mode & 0o777, copy.stat().st_mode & 0o777) == (0o700, 0o600)
    assert not private.exists()


async def test_a_missing_editor_is_reported(office):
    async with searching(office, editor="no-such-editor") as user:
        await user.search("deposit")
        await user.press("ctrl+o")
        await user.sees("no-such-editor")


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("BRIEF.PDF", b"%PDF-1.7\0", "document"),
        ("export.doc", b"<html><script></script>", "text"),
        ("run.pdf", b"#!/bin/sh", "text"),
        ("launcher.desktop", b"[Desktop Entry]", "text"),
        ("macros.docm", b"PK\x03\x04\0", "unknown"),
        ("program.docx", b"\x7fELF\0", "unknown"),
    ],
)
def test_only_a_name_and_content_that_agree_make_a_document(tmp_path, name, content, kind):
    write_files(tmp_path, {name: content})
    assert programs.kind_of(tmp_path / name) == kind


def test_a_path_is_one_argument_whatever_it_holds():
    path = Path("/a b/$(x) {line}'.txt")
    assert programs.editor_command("code -w", path, 7) == ["code", "-w", "--goto", f"{path}:7"]
