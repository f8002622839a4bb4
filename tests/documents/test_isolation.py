"""A reader that hangs, crashes or lacks OCR costs one file, and says so."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from localhyde.documents.formats import ocr_installed
from localhyde.documents.limits import MB, Limits
from localhyde.documents.pool import read_files
from tests.conftest import cli, write_files
from tests.documents.test_reading import zipped

linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers through /proc")
SLOW = b"- item\n" * 400_000


def workers():
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in read(path).split()]
    return [int(pid) for pid in children if b"documents.worker" in read(Path(f"/proc/{int(pid)}/cmdline"))]


def read(path):
    try:
        return path.read_bytes()
    except OSError:
        return b""


def crash_whoever_parses_markdown(stop):
    """Only the Markdown parser takes a worker past 120 MB."""
    while not stop.wait(0.01):
        for pid in workers():
            pages = read(Path(f"/proc/{pid}/statm")).split()
            if pages and int(pages[1]) * os.sysconf("SC_PAGE_SIZE") > 120 * MB:
                os.kill(pid, signal.SIGSEGV)
                time.sleep(0.2)


@linux
def test_a_crash_costs_only_the_member_that_caused_it(tmp_path):
    write_files(tmp_path, {"a.zip": zipped({"1.txt": "before", "2.md": SLOW, "3.txt": "after"})})
    stop = threading.Event()
    threading.Thread(target=crash_whoever_parses_markdown, args=(stop,), daemon=True).start()
    try:
        [(_, reading)] = read_files([tmp_path / "a.zip"])
    finally:
        stop.set()

    assert [block.text for document in reading.documents for block in document.blocks] == ["before", "after"]
    assert reading.problems[0].startswith("2.md: its reader crashed")


@linux
def test_a_file_past_the_memory_limit_is_named_and_the_next_is_read(tmp_path):
    write_files(tmp_path, {"big.md": SLOW, "memo.txt": "memo"})
    readings = dict(read_files([tmp_path / "big.md", tmp_path / "memo.txt"], Limits(memory=100 * MB)))

    assert "100 MB of memory" in readings[tmp_path / "big.md"].problems[0]
    assert readings[tmp_path / "memo.txt"].documents[0].blocks[0].text == "memo"


@linux
def test_workers_get_no_passphrase_leave_no_files_and_end_with_their_caller(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.zip": zipped({"a.txt": "memo"}), "slow.md": SLOW})
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("LOCALHYDE_PASSPHRASE", "hush-hush")
    readings = read_files([tmp_path / "a.zip", tmp_path / "slow.md"])
    next(readings)
    environments = [read(Path(f"/proc/{pid}/environ")) for pid in workers()]
    readings.close()

    assert environments
    assert all(b"TMPDIR" in each and b"hush-hush" not in each for each in environments)
    assert not workers()
    assert not any((tmp_path / "temporary").iterdir())


@pytest.mark.skipif(not ocr_installed(), reason="needs the ocr extra")
def test_a_scan_is_named_without_ocr_and_read_once_it_is_installed(tmp_path):
    folder, scan = tmp_path / "folder", Image.new("RGB", (600, 200), "white")
    write_files(folder, {"memo.txt": "memo"})
    ImageDraw.Draw(scan).text((30, 60), "Guarantee", "black", font_size=50)
    scan.save(folder / "scan.png")
    # Python treats a module that is set to None as not installed.
    write_files(tmp_path / "without", {"sitecustomize.py": "import sys; sys.modules['rapidocr'] = None"})
    without = {"PYTHONPATH": str(tmp_path / "without")}

    done = cli("search", "guarantee", folder, env=without)
    assert done.returncode == 1
    assert "1 file not searched" in done.stderr
    assert "pip install" in cli("status", folder, env=without).stdout
    assert "scan.png" in cli("search", "guarantee", folder).stdout


def test_a_page_too_big_for_a_small_worker_is_not_called_damaged(tmp_path):
    write_files(tmp_path, {"all.html": "<p><a href='#x'><b>w</b></a></p>" * 200_000 + "<p>zeppelin</p>"})
    [(_, reading)] = read_files([tmp_path / "all.html"])

    assert not reading.problems
    assert reading.documents[0].blocks[-1].text.endswith("zeppelin")
