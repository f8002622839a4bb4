import json
import random
import re
import shutil

import apsw
import numpy as np
import pytest

import localhyde
from localhyde.documents.model import Block
from localhyde.errors import IndexBusyError, InputError
from localhyde.paths import indexes_home
from localhyde.store import erasing, integrity, notes, vectors
from localhyde.store.contents import Edit, FileState, StoredDocument
from localhyde.store.store import Store
from tests.conftest import cli, write_files
from tests.safety.support import FILES, PASSPHRASE, build, found, raw_bytes, store_of, update

SECRET = {"hr/qzxname.txt": "The tenant wrote about qzxmarker in confidence."}


def delete(folder):
    shutil.rmtree(folder / "hr")


def overwrite_and_rename(folder):
    (folder / "hr/qzxname.txt").write_text("Nothing to see.")
    (folder / "hr/qzxname.txt").rename(folder / "hr/plain.txt")


def ignore(folder):
    (folder / ".localhydeignore").write_text("hr/")


def forget_file(folder):
    localhyde.forget(folder / "hr/qzxname.txt")


def forget_subfolder(folder):
    localhyde.forget(folder / "hr")


@pytest.mark.parametrize("removal", [delete, overwrite_and_rename, ignore, forget_file, forget_subfolder])
def test_no_byte_of_a_removed_file_remains(removal, folder, models, small_graphs):
    build(folder, FILES | SECRET)
    with localhyde.open(folder) as index:
        for query in ("qzxmarker", "path:qzxname.txt", "tenant rights"):
            index.remember(query)
        notes.keep_hypotheses(store_of(index), b"1", "what was written?", ["It was about (qzxmarker)."])
        notes.keep_hypotheses(store_of(index), b"2", "who may leave?", ["The tenant may."])
        with store_of(index).reading() as sql:
            vector, digest = sql.execute(
                "SELECT half, digest FROM passages JOIN vectors ON vectors.id = vector "
                "WHERE text LIKE '%qzx%'"
            ).get
        traces = b"qzxmarker", b"qzxname", b"in confidence", vector[:64], digest
        assert all(trace in raw_bytes() for trace in traces)
        removal(folder)
        if removal not in (forget_file, forget_subfolder):
            index.update()
        raw = raw_bytes()
        assert not [trace for trace in traces if trace in raw]
        assert index.history() == ["tenant rights"]
        assert notes.hypotheses(store_of(index), b"2") == ["The tenant may."]
        assert not index.search("qzxmarker", "keyword").hits


def test_the_name_of_an_unsearched_file_goes_too(folder):
    build(folder, {"qzxname.xyz": b"\0\1", "qzxbroken.pdf": b"%PDF-"})
    assert b"qzxname" in raw_bytes()
    localhyde.forget(folder / "qzxname.xyz")
    (folder / "qzxbroken.pdf").unlink()
    update(folder)
    assert b"qzx" not in raw_bytes()


def test_a_rename_or_an_edit_keeps_the_history(folder):
    build(folder, SECRET)
    with localhyde.open(folder) as index:
        index.remember("qzxmarker")
        (folder / "hr").rename(folder / "people")
        index.update()
        (folder / "people/qzxname.txt").write_text("More about qzxmarker.")
        index.update()
        assert index.history() == ["qzxmarker"]


def test_text_goes_even_if_the_update_is_interrupted(folder):
    build(folder, SECRET)
    delete(folder)
    write_files(folder, FILES)

    def interrupt(progress):
        if progress.step == "Reading":
            raise KeyboardInterrupt

    with localhyde.open(folder) as index:
        with pytest.raises(KeyboardInterrupt):
            index.update(interrupt)
        assert b"qzx" not in raw_bytes()


def test_erasure_that_a_reader_blocks_stays_due(folder):
    build(folder, SECRET)
    with localhyde.open(folder) as index:
        store = store_of(index)
        reader = apsw.Connection(str(store.path))
        reader.execute("BEGIN; SELECT count(*) FROM passages").fetchall()
        with store.writing() as sql:
            edit = Edit(sql)
            edit.remove_file(*SECRET)
            edit.finish()
        assert not erasing.finish(store, wait=0)
        assert b"qzx" in raw_bytes()
        reader.close()
        assert erasing.finish(store)
        assert b"qzx" not in raw_bytes()


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_churn_leaves_nothing_in_any_page_or_in_the_keys_of_the_keyword_index(passphrase):
    """SQLite's own secure delete fails this: rows that moved between pages leave copies."""
    chance, live, dead = random.Random(1), {}, set()
    store = Store(indexes_home() / "churn.db", passphrase)
    for step in range(12):
        with store.writing() as sql:
            edit = Edit(sql)
            for _ in range(300 if step < 2 else 10):
                name, *words = ("".join(chance.choices("bcdfghjklmnpqrtvwxz", k=12)) for _ in range(5))
                live[name] = words
                blocks = [Block(f"{word} {'.' * chance.randint(20, 800)}") for word in words]
                edit.put_file(
                    name, FileState("", "", None), [StoredDocument("", name, "txt", 0, "en", blocks)]
                )
            for name in chance.sample(sorted(live), 25) if step >= 2 else []:
                edit.remove_file(name)
                dead.update([name, *live.pop(name)])
            edit.finish()
        assert erasing.finish(store)
        with store.writing() as sql:
            digests = [(key, vectors.digest(passage)) for key, passage in vectors.waiting(sql, 9999)]
            vectors.attach(sql, digests, {digest: np.ones(4) for _, digest in digests})
    store.empty_journal()
    with store.reading() as sql:
        size = sql.pragma("page_size")
        decrypted = b"".join(
            sql.read("main", 0, page * size, size)[1] for page in range(sql.pragma("page_count"))
        )
        keys = [key[1:].decode() for (key,) in sql.execute("SELECT term FROM terms_idx")]
        living = {word for name, words in live.items() for word in (name, *words)}
        assert all(sql.execute("SELECT count(*) FROM terms(?)", (word,)).get for word in living)
    present = {word.decode() for word in re.findall(rb"(?=([b-z]{12}))", decrypted)}
    assert present >= living
    assert not present & dead
    assert len(keys) > 10
    assert all(any(word.startswith(key) for word in living) for key in keys)
    integrity.check(store)
    store.close()


def test_a_forgotten_file_stays_out_until_it_is_let_back_in(folder):
    build(folder, FILES | SECRET)
    secret = folder / "hr/qzxname.txt"
    assert cli("forget", secret).returncode == 0
    secret.write_text("qzxmarker, edited")
    update(folder, rebuild=True)
    update(folder.parent)
    assert b"qzx" not in raw_bytes()
    with localhyde.open(folder) as index:
        assert "forgotten" in index.why(secret)
    assert cli("forget", "--undo", secret).returncode == 0
    update(folder)
    assert found(folder, "qzxmarker") == ["hr/qzxname.txt"]


def test_forget_reaches_every_index_that_holds_the_path(folder):
    write_files(folder, FILES | SECRET)
    for each in (folder / "hr", folder):
        update(each)
    assert localhyde.forget(folder / "hr/qzxname.txt").files == 2
    assert b"qzx" not in raw_bytes()
    assert localhyde.forget(folder / "hr").indexes == [folder / "hr"]
    with pytest.raises(InputError, match="--undo"):
        localhyde.open(folder / "hr")


def test_forget_takes_an_absent_path_but_not_a_mistyped_one(folder):
    build(folder, FILES | SECRET, passphrase=PASSPHRASE)
    shutil.rmtree(folder)
    with pytest.raises(InputError, match="No index holds"):
        localhyde.forget(folder / "typo.txt", passphrase=PASSPHRASE)
    with pytest.raises(InputError, match="Name that folder"):
        localhyde.forget(folder.parent)
    assert localhyde.forget(folder / "hr", passphrase=PASSPHRASE).files == 1
    assert cli("forget", folder).returncode == 0
    assert not list(indexes_home().iterdir())


def test_an_index_in_use_is_not_deleted_under_its_user(folder):
    build(folder)
    with localhyde.open(folder) as index:
        with pytest.raises(IndexBusyError):
            localhyde.forget(folder)
        assert index.search("tenant", "keyword").hits


def test_a_moved_folder_is_flagged_and_linked_again(folder, tmp_path, models):
    build(folder, FILES | SECRET)
    update(folder / "it", encrypt=True, passphrase=PASSPHRASE)
    localhyde.forget(folder / "hr")
    moved = folder.rename(tmp_path / "moved")
    listed = json.loads(cli("status", "--all", "--json").stdout)["indexes"]
    assert [(entry["folder"], entry["presence"]) for entry in listed] == [
        (str(folder), "gone"),
        (str(folder / "it"), "gone"),
    ]
    folder.mkdir()
    with pytest.raises(InputError, match="none of the files"):
        localhyde.relink(folder, indexes_home())
    assert cli("relink", folder, moved).returncode == 0
    assert update(moved).embedded == update(moved / "it", passphrase=PASSPHRASE).embedded == 0
    assert found(moved, "tenant") == ["lease.txt"]
    assert not re.search(b"qzx|passwords", raw_bytes())
