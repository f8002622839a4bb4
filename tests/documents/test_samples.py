"""Files that other people's programs wrote."""

import json
import unicodedata
from pathlib import Path

import pytest

from localhyde.documents.formats import ocr_installed
from localhyde.documents.pool import read_files

SAMPLES = Path(__file__).parents[3] / "shared" / "documents"


def comparable(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.skipif(not SAMPLES.exists(), reason="the shared samples are absent")
def test_every_phrase_is_read_and_every_locked_file_is_named():
    lines = (SAMPLES / "expected.jsonl").read_text("utf-8").splitlines()
    rows = {SAMPLES / "files" / row["file"]: row for row in map(json.loads, lines)}
    missed = []
    for path, reading in read_files(list(rows)):
        outcome = rows[path]["outcome"]
        text = comparable(" ".join(block.text for found in reading.documents for block in found.blocks))
        if outcome == "encrypted":
            assert "password" in reading.problems[0]
        elif outcome == "needs-ocr" and not ocr_installed():
            assert "pip install" in reading.problems[0]
        else:
            phrases = [comparable(phrase["text"]) for phrase in rows[path]["phrases"]]
            if outcome == "needs-ocr":  # OCR can drop a narrow space.
                text, phrases = text.replace(" ", ""), [phrase.replace(" ", "") for phrase in phrases]
            missed += [(path.name, phrase, reading.problems) for phrase in phrases if phrase not in text]
    assert missed == []
