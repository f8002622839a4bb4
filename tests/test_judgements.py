"""The user's judgements: taking them in, keeping them, erasing them and giving them out."""

import json
import shutil

import pytest

import localhyde
from localhyde.errors import InputError
from localhyde.store.judgements import Judgement
from tests.conftest import cli, write_files
from tests.safety.support import FILES, PASSPHRASE, build, raw_bytes, update

LEASE, MENU = Judgement("tenant notice", "lease.txt", "", 1), Judgement("soup, then?", "menu.md", "", 1)


@pytest.fixture
def folder(tmp_path):
    build(tmp_path / "folder", FILES | {"hr/qzxname file.txt": "About qzxmarker and the tenant."})
    return tmp_path / "folder"


def judged(folder, *new, **options):
    with localhyde.open(folder, **options) as index:
        index.add_judgements(new)
        return index.judgements()


def test_a_mark_is_set_changed_and_taken_away(folder):
    with localhyde.open(folder) as index:
        hit = index.search("tenant notice", "keyword").hits[0]
        for relevant, expected in ((True, [LEASE]), (False, [LEASE._replace(grade=0)]), (None, [])):
            index.judge("tenant  notice type:txt", hit, relevant)
            assert index.judgements() == index.judgements("tenant notice") == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'tenant notice,lease.txt\n"soup, then?",menu.md,1\n'),
        ("a.csv", '\ufeffQuestion,File\r\ntenant notice, ./lease.txt\r\n\r\n"soup, then?",menu\r\n,\r\n'),
        ("a.CSV", "tenant notice;lease.txt\nsoup, then?;menu.md"),
        ("a.txt", "tenant notice\tlease.txt\r\nsoup, then?\tmenu.md\r\n".encode("utf-16")),
        (
            "a.jsonl",
            "\n".join(json.dumps({"question": j.question, "files": [j.path]}) for j in (LEASE, MENU)),
        ),
    ],
)
def test_a_file_of_questions_as_people_save_it(folder, tmp_path, name, content):
    write_files(tmp_path, {name: content})
    with localhyde.open(folder) as index:
        assert index.read_judgements(tmp_path / name) == [LEASE, MENU]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("rent,lease.txt\nrent,missing.txt", "named 'missing.txt'"),
        ("rent,lease.txt\nrent,../lease.txt", "named '../lease.txt'"),
        ("rent,lease.txt\nno file", "Line 2"),
        ("rent,lease.txt,high", "Line 1"),
        ("", "no judgement"),
    ],
)
def test_a_bad_file_is_refused_whole(folder, tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    done = cli("judgements", "add", tmp_path / "a.csv", folder)
    assert (done.returncode, cause in done.stderr, judged(folder)) == (2, True, [])


def test_they_outlive_an_edit_a_rename_a_rebuild_and_encryption(folder, models):
    judged(folder, LEASE, MENU)
    (folder / "menu.md").write_text("No soup.")
    (folder / "lease.txt").rename(folder / "it/signed.txt")
    expected = [MENU, LEASE._replace(path="it/signed.txt")]
    for options in ({}, {"rebuild": True, "encoder": "all-MiniLM-L6-v2"}):
        update(folder, **options)
        assert judged(folder) == expected
    for options in ({"encrypt": True}, {"rebuild": True}):
        update(folder, passphrase=PASSPHRASE, **options)
        assert judged(folder, passphrase=PASSPHRASE) == expected
        assert b"soup, then" not in raw_bytes()


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("forget", [False, True])
def test_they_go_with_their_file(folder, rebuild, forget):
    secret = Judgement("what about qzxmarker?", "hr/qzxname file.txt", "", 1)
    judged(
        folder,
        LEASE,
        secret,
        secret._replace(path="menu.md", grade=0),
        secret._replace(question=LEASE.question),
    )
    localhyde.open(folder, rebuild=rebuild).close()
    if forget:
        localhyde.forget(folder / "hr")
    else:
        shutil.rmtree(folder / "hr")
        update(folder)
    assert b"qzx" not in raw_bytes()
    assert judged(folder) == [LEASE]


def test_clearing_them_needs_consent_and_leaves_nothing(folder):
    judged(folder, MENU)
    assert (cli("judgements", "clear", folder).returncode, judged(folder)) == (2, [MENU])
    assert cli("judgements", "list", folder).stdout == "soup, then?\tmenu.md\t1\n"
    assert cli("judgements", "clear", folder, "--yes").returncode == 0
    assert b"soup, then" not in raw_bytes()


def test_an_export_is_a_collection_that_scores_as_the_folder_does(folder, tmp_path):
    stored = judged(folder, LEASE, MENU, Judgement("qzxmarker", "hr/qzxname file.txt", "", 2))
    assert cli("judgements", "export", tmp_path / "beir", folder).returncode == 0
    assert not any(path.stat().st_mode & 0o077 for path in (tmp_path / "beir").rglob("*"))
    scores = [cli("eval", each, "--mode", "keyword", "--json").stdout for each in (folder, tmp_path / "beir")]
    assert [json.loads(each)["modes"][0]["ndcg@10"] for each in scores] == [100, 100]
    with localhyde.open(folder) as index:
        assert sorted(index.read_judgements(tmp_path / "beir")) == stored
        for target, cause in ((tmp_path / "beir", "exists"), (folder / "out", "only reads")):
            with pytest.raises(InputError, match=cause):
                index.export_judgements(target)


def test_an_encrypted_index_is_not_exported_by_accident(folder, tmp_path):
    judged(folder, LEASE, encrypt=True, passphrase=PASSPHRASE)
    done = cli("judgements", "export", tmp_path / "beir", folder, env={"LOCALHYDE_PASSPHRASE": PASSPHRASE})
    assert (done.returncode, "--allow-plain" in done.stderr, (tmp_path / "beir").exists()) == (2, True, False)
