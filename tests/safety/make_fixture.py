"""Writes the fixture of the current index format. Run it once per format, and never over an older one.

python -m tests.safety.make_fixture
"""

import lzma
import os
import tempfile
from pathlib import Path

import apsw

import localhyde
from localhyde.store import graphs, notes
from localhyde.store.database import FORMAT
from localhyde.store.judgements import Judgement
from localhyde.store.locating import index_file
from tests.conftest import CACHE, ENCODER
from tests.safety.support import PASSPHRASE, build, store_of

FIXTURES = Path(__file__).with_name("formats")

if __name__ == "__main__":
    graphs.SMALLEST = 3
    FIXTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(LOCALHYDE_HOME=f"{scratch}/indexes", LOCALHYDE_MODELS=str(CACHE / "models"))
        folder = Path(scratch, "folder").resolve()
        build(folder, encoder=ENCODER)
        with localhyde.open(folder) as index:
            index.style = "Write a clause."
            index.add_judgements([Judgement("when can I eat?", "menu.md", "", 1)])
            index.remember("notice period")
            notes.keep_hypotheses(store_of(index), b"request", "Who may leave?", ["The tenant may."])
        (FIXTURES / f"{FORMAT}-plain.db.xz").write_bytes(lzma.compress(index_file(folder).read_bytes()))
        # Ciphertext does not compress, so its pages are made small.
        small = apsw.Connection(str(index_file(folder)))
        small.execute("PRAGMA journal_mode = delete; PRAGMA page_size = 1024; VACUUM").fetchall()
        small.close()
        localhyde.open(folder, encrypt=True, passphrase=PASSPHRASE).close()
        (FIXTURES / f"{FORMAT}-encrypted.db.xz").write_bytes(lzma.compress(index_file(folder).read_bytes()))
