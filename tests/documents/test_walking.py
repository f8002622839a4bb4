import os
import random
import shutil
import subprocess

import pytest

from localhyde.documents.walking import explain, walk


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")


def test_odd_names_are_found_under_their_real_paths(tmp_path):
    names = {"BRIEF.PDF", "brief.pdf", "📁.md", "a-b.txt", "a_b.txt", os.fsdecode(b"caf\xe9.txt")}
    make(tmp_path, *names)
    assert set(walk(tmp_path).files) == names


def test_links_pipes_placeholders_and_fences_are_named(tmp_path):
    make(tmp_path, "memo.txt", ".deed.pdf.icloud", "mail.pst", "vault/a.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    survey = walk(tmp_path, fences={"vault": "encrypted"})
    assert list(survey.files) == ["memo.txt"]
    assert {item.path for item in survey.unsearched} == {
        ".deed.pdf.icloud",
        "mail.pst",
        "vault",
        "loop",
        "pipe",
    }


def test_no_ignore_lifts_only_git_rules_and_hiding(tmp_path):
    make(tmp_path, "a.log", "private/b.txt", ".hidden", ".git/config")
    (tmp_path / ".gitignore").write_text("*.log")
    (tmp_path / ".localhydeignore").write_text("# mine\nprivate/\n.*ignore")
    assert walk(tmp_path).files == {}
    assert {"a.log", "private/b.txt", ".git/"} <= set(walk(tmp_path).ignored)
    assert set(walk(tmp_path, use_ignore=False).files) == {"a.log", ".hidden"}
    assert '"private/" in .localhydeignore, line 2' in explain(tmp_path, "private/b.txt")
    assert explain(tmp_path, "a.log", use_ignore=False) is None


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
def test_nested_ignore_files_agree_with_git(tmp_path):
    names = [folder + name for folder in ("", "a/", "a/b/", "b/a/") for name in ("x.log", "y.txt", "ab")]
    make(tmp_path, *names)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    globs = ["*", "*/", "a", "b/", "/a", "*.log", "a/**", "**/b", "a/*", "a/**/ab", "[^x].*", "?b", "*o*g"]
    chance = random.Random(1)
    for _ in range(60):
        for folder in (tmp_path, tmp_path / "a"):
            rules = (chance.choice(("", "!")) + glob for glob in chance.sample(globs, 3))
            (folder / ".gitignore").write_text("\n".join(rules))
        command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
        expected = set(subprocess.check_output(command, cwd=tmp_path, text=True).split()) & set(names)
        assert set(walk(tmp_path).files) == expected
        assert {name for name in names if explain(tmp_path, name) is None} == expected
