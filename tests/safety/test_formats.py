import lzma

import pytest

import localhyde
from localhyde.store import integrity, notes
from localhyde.store.locating import create_private, index_file
from tests.conftest import names, write_files
from tests.safety.make_fixture import FIXTURES
from tests.safety.support import FILES, PASSPHRASE, store_of


@pytest.mark.parametrize("name", ["1-plain", "1-encrypted", "2-plain", "2-encrypted"])
def test_an_index_of_every_released_format_opens(name, folder, models):
    write_files(folder, FILES)
    create_private(index_file(folder)).write_bytes(lzma.decompress((FIXTURES / f"{name}.db.xz").read_bytes()))
    with localhyde.open(folder, passphrase=PASSPHRASE) as index:
        assert index.encrypted == name.endswith("encrypted")
        assert names(index.search("tenant", "keyword")) == ["lease.txt"]
        assert names(index.search("when can I eat?", "dense"))[0] == "menu.md"
        assert (index.history(), index.style) == (["notice period"], "Write a clause.")
        assert notes.hypotheses(store_of(index), b"request") == ["The tenant may."]
        assert [each.path for each in index.judgements()] == ["menu.md"] * (name >= "2")
        (folder / "lease.txt").unlink()
        assert index.update().removed == 1
        assert not index.search("tenant", "keyword").hits
        integrity.check(store_of(index))
