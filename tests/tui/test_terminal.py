"""The real command on a pseudo-terminal."""

import re
import signal
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import localhyde
from tests.tui.terminal import Terminal

CTRL_O, CTRL_Q = "\x0f", "\x11"
BROKEN_PREVIEW = """
from localhyde.cli import main
from localhyde.api.searcher import Searcher
Searcher.document = lambda self, hit, around: int(hit.text)
main()
"""


@pytest.fixture
def office(office):
    with localhyde.open(office) as index:
        index.update()
    return office


def test_a_whole_run_without_colour(office, editor):
    with closing(Terminal(["-m", "localhyde", office], env={"NO_COLOR": "1"})) as terminal:
        terminal.expect("network banned")
        terminal.send("deposit")
        terminal.expect("lease.txt, line 2")
        terminal.send(CTRL_O)
        terminal.expect("\x1b[?1049l")  # The editor gets the terminal,
        terminal.expect("lease.txt, line 2")  # and gives it back.
        terminal.send(CTRL_Q)
        assert terminal.wait() == 0
    assert editor.calls == [["+2", str(office / "legal/lease.txt")]]
    codes = {code for style in re.findall(rb"\x1b\[([\d;]*)m", terminal.output) for code in style.split(b";")}
    assert codes <= {b"", b"0", b"1", b"2", b"3", b"4", b"7", b"39", b"49"}


def test_a_hang_up_clears_what_was_extracted(office, editor):
    with zipfile.ZipFile(office / "box.zip", "w") as archive:
        archive.writestr("note.txt", "A walrus.")
    with closing(Terminal(["-m", "localhyde", office])) as terminal:
        terminal.expect("up to date")
        terminal.send("walrus")
        terminal.expect("note.txt, line 1")
        terminal.send(CTRL_O)
        terminal.expect("Extract and open")
        terminal.send("\x1b[B\r")
        terminal.expect("\x1b[?1049h")
        copy = Path(editor.calls[0][-1])
        assert copy.exists()
        terminal.process.send_signal(signal.SIGHUP)
        terminal.wait()
    assert not copy.exists()


def test_a_crash_report_shows_no_document_text(office):
    with closing(Terminal(["-c", BROKEN_PREVIEW, office])) as terminal:
        terminal.expect("up to date")
        terminal.send("deposit")
        assert terminal.wait() != 0
    report = terminal.output.rpartition(b"\x1b[?1049l")[2]
    assert b"ValueError" in report
    assert b"tenant" not in report
