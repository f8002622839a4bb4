import gc
import json
import os
import shutil
import signal
import subprocess
import sys

import apsw
import pytest

import localhyde
from localhyde.errors import EncoderMismatchError
from localhyde.indexing import update as updating
from localhyde.indexing.shortcut import survey_of_files
from localhyde.progress import silent
from tests.conftest import ENCODER, cli, write_files
from tests.safety.support import FILES, assert_equals_fresh_build, build, found, settle, store_of, update


def test_an_edit_of_the_same_size_with_its_date_restored_is_noticed(folder):
    build(folder)
    assert update(folder).read == 0
    lease = folder / "lease.txt"
    before = lease.stat()
    lease.write_text(FILES["lease.txt"].replace("tenant", "lodger"))
    os.utime(lease, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert update(folder).read == 1
    assert (found(folder, "lodger"), found(folder, "tenant")) == (["lease.txt"], [])


def test_only_new_passages_are_embedded(folder, models):
    sections = "# Rent\n\nRent is due monthly.\n\n# Pets\n\nNo pets are allowed."
    assert build(folder, {"a/terms.md": sections, "twin.md": sections}).embedded == 2
    (folder / "twin.md").unlink()
    (folder / "a").rename(folder / "b")
    shutil.copy(folder / "b/terms.md", folder / "copy.md")
    assert update(folder).embedded == 0
    assert sorted(found(folder, "pets")) == ["b/terms.md", "copy.md"]
    assert build(folder, {"copy.md": sections.replace("monthly", "weekly")}).embedded == 1


def test_an_unreadable_file_is_named_and_not_read_again_until_it_changes(folder):
    build(folder, FILES | {"broken.pdf": b"%PDF-1.7 and no more"})
    with localhyde.open(folder) as index:
        assert index.update().read == 0
        assert [entry.path for entry in index.search("tenant", "keyword").unsearched] == [
            str(folder / "broken.pdf")
        ]
        write_files(folder, {"broken.pdf": b"%PDF-1.7 and a little more"})
        assert index.update().read == 1


def test_a_file_that_may_not_be_read_is_erased_and_not_retried(folder):
    # Root may read anything, unless it gives up that right.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    if drop and (not shutil.which("setpriv") or subprocess.run([*drop, "true"]).returncode):
        pytest.skip("needs setpriv when run as root")
    build(folder)
    (folder / "lease.txt").chmod(0)
    settle()
    code = "import localhyde, sys; i = localhyde.open(sys.argv[1]); print(i.update().read, i.update().read)"
    done = subprocess.run([*drop, sys.executable, "-c", code, folder], capture_output=True, text=True)
    assert done.stdout == "1 0\n", done.stderr
    assert found(folder, "tenant") == []
    (folder / "lease.txt").chmod(0o600)
    update(folder)
    assert found(folder, "tenant") == ["lease.txt"]


def test_watch_follows_changes_until_it_is_interrupted(folder):
    write_files(folder, FILES)
    command = [sys.executable, "-m", "localhyde", "index", folder, "--watch"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            next(line for line in process.stderr if "Watching" in line)
            (folder / "lease.txt").rename(folder / "it/moved.txt")
            next(line for line in process.stderr if "removed 1" in line)
            assert found(folder, "tenant") == ["it/moved.txt"]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130


def test_status_says_what_is_indexed_and_why_the_rest_is_not(folder):
    build(folder, FILES | {"broken.pdf": b"%PDF-", ".hidden.txt": "x"})
    status = json.loads(cli("status", folder, "--json").stdout)
    expected = {"documents": 3, "ignored": 1, "complete": True, "encrypted": False, "presence": "present"}
    assert status.items() >= expected.items()
    assert [entry["path"] for entry in status["unsearched"]] == [str(folder / "broken.pdf")]
    assert f"broken.pdf: {status['unsearched'][0]['reason']}" in cli("status", folder).stdout
    assert "hidden" in cli("status", folder / ".hidden.txt").stdout
    assert cli("status", folder.parent).returncode == 2


def test_vectors_of_two_encoders_never_mix(folder, own_models):
    (own_models / "twin").mkdir()
    for file in (own_models / ENCODER).iterdir():
        os.link(file, own_models / "twin" / file.name)
    manifest = json.loads((own_models / "twin/manifest.json").read_text())
    manifest["card"]["name"] = "twin"
    (own_models / "twin/manifest.json").unlink()
    (own_models / "twin/manifest.json").write_text(json.dumps(manifest))
    build(folder, encoder="twin")
    with pytest.raises(EncoderMismatchError, match="--rebuild"):
        localhyde.open(folder, encoder=ENCODER)
    with localhyde.open(folder, rebuild=True) as index:
        assert (index.update().embedded, index.status().encoder) == (len(FILES), "twin")
    shutil.rmtree(own_models / "twin")
    with localhyde.open(folder) as index:
        with pytest.raises(EncoderMismatchError, match="not installed"):
            index.search("tenant", "dense")
        assert index.search("tenant", "keyword").hits
    with localhyde.open(folder, rebuild=True) as index:
        assert (index.update().embedded, index.status().encoder) == (len(FILES), ENCODER)


def test_no_cursor_stays_open_after_an_update_or_a_search(folder):
    """Each would slow every later statement, so that indexing took quadratic time."""
    write_files(folder, {f"{n}.txt": f"Note {n}" for n in range(30)})
    with localhyde.open(folder) as index:
        index.update()
        index.search("note type:txt", "keyword")
        store = store_of(index)
        with store.reading() as reader, store.writing() as writer:
            cursors = [each for each in gc.get_objects() if type(each) is apsw.Cursor and each]
            assert not [each for each in cursors if each.connection in (reader, writer)]


@pytest.mark.parametrize(
    ("change", "paths", "walks"),
    [
        (lambda folder: (folder / "lease.txt").write_text("New terms."), ["lease.txt"], False),
        (lambda folder: (folder / "lease.txt").rename(folder / "it/a.txt"), ["lease.txt", "it/a.txt"], False),
        (lambda folder: (folder / "it/accounts.txt").unlink(), ["it/accounts.txt", "it/gone.tmp"], False),
        (lambda folder: (folder / "it").rename(folder / "tech"), ["it", "tech"], True),
        (lambda folder: (folder / "it").rename(folder.parent / "away"), ["it"], True),
        (lambda folder: (folder / "new.xyz").write_bytes(b"\0"), ["new.xyz"], None),
        (lambda folder: (folder / "link.txt").symlink_to("lease.txt"), ["link.txt"], True),
        (lambda folder: write_files(folder, {"a/b.txt": "Deep."}), ["a"], True),
        (lambda folder: (folder / ".localhydeignore").write_text("it/"), [".localhydeignore"], True),
    ],
)
def test_a_watched_change_gives_what_a_walk_would(folder, change, paths, walks):
    build(folder)
    with localhyde.open(folder) as index:
        change(folder)
        changed = [folder / path for path in paths]
        assert walks in (None, survey_of_files(store_of(index), folder, changed) is None)
        updating.update(store_of(index), folder, None, silent, None, changed)
        assert_equals_fresh_build(index)
