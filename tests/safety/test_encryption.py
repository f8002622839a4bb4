import os
import pty
import shutil
import stat
import subprocess
import sys

import pytest

import localhyde
from localhyde.api.opening import indexed_root, known_folders
from localhyde.errors import IndexBusyError, InputError
from localhyde.paths import indexes_home
from localhyde.store import notes
from localhyde.store.locating import index_file, journal_of
from tests.conftest import cli, write_files
from tests.safety.support import FILES, PASSPHRASE, build, contents, found, raw_bytes, store_of, update


def test_nothing_that_an_encrypted_index_holds_is_in_its_files(folder, models, small_graphs):
    write_files(folder, FILES | {"unreadable photo.xyz": b"\0"})
    secrets = [b"tenant", b"accounts.txt", b"unreadable photo", b"past query", b"invented", b"neighbours"]

    def visible(**options):
        with localhyde.open(folder, **options) as index:
            index.update()
            index.remember("past query")
            notes.keep_hypotheses(store_of(index), b"key", "question", ["invented"])
            with store_of(index).reading() as sql:
                vector = sql.execute("SELECT half FROM vectors LIMIT 1").get
            raw = raw_bytes()
        return [secret in raw + raw_bytes() for secret in (*secrets, vector, PASSPHRASE.encode())]

    assert not any(visible(encrypt=True, passphrase=PASSPHRASE))
    localhyde.forget(folder)
    assert all(visible()[:-1])


def test_encrypting_later_keeps_everything_and_leaves_no_plain_copy(folder, models):
    build(folder)
    with localhyde.open(folder) as index:
        index.remember("past query")
        before = contents(index)
        with pytest.raises(IndexBusyError, match="has this index open"):
            localhyde.open(folder, encrypt=True, passphrase=PASSPHRASE)
    with (
        index_file(folder).open("rb") as old,
        localhyde.open(folder, encrypt=True, passphrase=PASSPHRASE) as index,
    ):
        assert index.encrypted
        assert (index.update().embedded, index.history()) == (0, ["past query"])
        assert contents(index) == before
        assert b"tenant" not in raw_bytes() + old.read()


def test_a_wrong_or_missing_passphrase_harms_nothing_even_after_a_crash(folder, tmp_path):
    write_files(folder, FILES)
    with localhyde.open(folder, passphrase=PASSPHRASE) as index:
        index.update()
        subprocess.run(["cp", "-a", indexes_home(), tmp_path / "crashed"], check=True)
    shutil.copytree(tmp_path / "crashed", indexes_home(), dirs_exist_ok=True)
    files = index_file(folder), journal_of(index_file(folder))
    before = [file.read_bytes() for file in files]
    for options in ({}, {"rebuild": True}, {"encrypt": True}):
        with pytest.raises(localhyde.WrongPassphraseError):
            localhyde.open(folder, passphrase="wrong", **options)
        with pytest.raises(localhyde.PassphraseNeededError):
            localhyde.open(folder, **options)
    assert [file.read_bytes() for file in files] == before
    assert (known_folders(), indexed_root(folder / "it")) == ([folder], folder)
    assert found(folder, "tenant", passphrase=PASSPHRASE) == ["lease.txt"]


def test_a_script_encrypts_searches_and_changes_the_passphrase(folder):
    write_files(folder, FILES)
    old, new = {"LOCALHYDE_PASSPHRASE": PASSPHRASE}, {"LOCALHYDE_PASSPHRASE": "it's new?"}
    refused = cli("index", folder, "--encrypt")
    assert (refused.returncode, known_folders()) == (2, [])
    assert "LOCALHYDE_PASSPHRASE" in refused.stderr
    assert cli("index", folder, "--encrypt", env=old).returncode == 0
    assert cli("passphrase", folder, env=old, stdin=None, input="it's new?\n").returncode == 0
    wrong = cli("search", "tenant", folder, "--mode", "keyword", env=old)
    assert (wrong.returncode, wrong.stderr.count("\n")) == (2, 1)
    assert "passphrase is wrong" in wrong.stderr
    assert PASSPHRASE not in wrong.stderr
    assert "lease.txt" in cli("search", "tenant", folder, "--mode", "keyword", env=new).stdout


def test_an_empty_passphrase_is_refused(folder):
    with pytest.raises(InputError):
        localhyde.open(folder, passphrase="", encrypt=True)
    assert not known_folders()
    build(folder, passphrase=PASSPHRASE)
    with pytest.raises(InputError):
        localhyde.change_passphrase(folder, "", passphrase=PASSPHRASE)


def test_a_rebuilt_or_lost_index_stays_encrypted(folder):
    build(folder, passphrase=PASSPHRASE)
    assert update(folder, passphrase=PASSPHRASE, rebuild=True).read == len(FILES)
    assert b"tenant" not in raw_bytes()
    index_file(folder).unlink()
    with pytest.raises(localhyde.PassphraseNeededError):
        localhyde.open(folder)


def test_a_plain_parent_gives_up_an_encrypted_subfolder_even_when_it_is_renamed(folder):
    build(folder)
    update(folder / "it", encrypt=True, passphrase=PASSPHRASE)
    assert b"passwords" not in raw_bytes()
    for name in ("it", "renamed"):
        (folder / "it").rename(folder / name)
        with localhyde.open(folder) as parent:
            parent.update()
            assert [(e.path, "encrypted" in e.reason) for e in parent.coverage().unsearched] == [
                (str(folder / name), True)
            ]
    with pytest.raises(localhyde.ProtectionChoiceError, match="relink"):
        localhyde.open(folder / "renamed")
    assert b"passwords" not in raw_bytes()


def test_encrypting_a_parent_leaves_no_plain_index_of_its_subfolder(folder):
    build(folder / "it", {"accounts.txt": FILES["it/accounts.txt"]})
    update(folder, passphrase=PASSPHRASE)
    assert b"passwords" not in raw_bytes()
    assert found(folder / "it", "passwords", passphrase=PASSPHRASE) == ["it/accounts.txt"]
    (folder / ".hidden").mkdir()
    with pytest.raises(localhyde.ProtectionChoiceError):
        localhyde.open(folder / ".hidden")


def test_index_files_are_owner_only_whatever_the_umask(folder):
    write_files(folder, FILES)
    umask = os.umask(0)
    try:
        for options in ({}, {"encrypt": True, "passphrase": PASSPHRASE}):
            with localhyde.open(folder, **options) as index:
                index.update()
                modes = {stat.S_IMODE(path.stat().st_mode) for path in indexes_home().iterdir()}
                assert (modes, stat.S_IMODE(indexes_home().stat().st_mode)) == ({0o600}, 0o700)
    finally:
        os.umask(umask)


def test_another_file_system_stops_a_script_with_both_choices(drive):
    write_files(drive.place, FILES)
    stopped = cli("search", "tenant", drive.place, "--mode", "keyword")
    assert (stopped.returncode, known_folders()) == (2, [])
    assert "--encrypt" in stopped.stderr
    assert "--allow-plain" in stopped.stderr
    assert cli("index", drive.place, "--allow-plain").returncode == 0
    assert found(drive.place, "tenant") == ["lease.txt"]


def test_another_file_system_asks_for_a_passphrase_on_a_terminal(drive):
    write_files(drive.place, FILES)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "localhyde", "index", drive.place]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    os.close(theirs)
    screen = b""
    for question, answer in (
        (b"[Y/n]", b""),
        (b"New pass", b"sesame"),
        (b"Repeat", b"sesame"),
        (b"encrypted,", b""),
    ):
        while question not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, answer + b"\n")
    assert process.wait() == 0
    os.close(ours)
    assert b"sesame" not in screen
    assert found(drive.place, "tenant", passphrase="sesame") == ["lease.txt"]


def test_a_volume_mounted_under_an_open_plain_index_is_not_copied(folder, tmpfs):
    with localhyde.open(folder) as index:
        write_files(tmpfs(folder), FILES)
        with pytest.raises(localhyde.ProtectionChoiceError):
            index.update()
    assert b"tenant" not in raw_bytes()
