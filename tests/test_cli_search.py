"""`localhyde search`, `--help` and completion, through the real command."""

import json
import os
import subprocess
import sys

import pytest

from docs import make_commands
from localhyde.cli.entry import cli as commands
from tests.conftest import ENCODER, cli, write_files

RUNTIMES = {"onnxruntime", "llama_cpp", "torch"}


def imported(*arguments):
    run = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.returncode == 0
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def assert_one_line_error(run, *words):
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1), run.stderr
    assert all(word in run.stderr for word in words), run.stderr


def test_hits_give_status_0_and_plain_text_in_a_pipe(sample):
    run = cli("search", "E-4290", ".", cwd=sample)
    assert run.returncode == 0
    assert run.stdout.startswith("1. it/error-E-4290.md")
    assert "\x1b" not in run.stdout + run.stderr
    assert "models fetch" in run.stderr


def test_no_hits_give_status_1_and_still_one_json_object(sample):
    run = cli("search", "zebra", sample, "--json")
    assert run.returncode == 1
    assert json.loads(run.stdout)["hits"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "refund", "absent"], "does not exist"),
        (["search", " ", "."], "query is empty"),
        (["search", "refund"], "no index yet"),
        (["search", "refund", ".", "--json", "--lines"], "Give one of them"),
        (["search", "refund", ".", "--mode", "dense"], "needs an encoder"),
        (["absent"], "does not exist"),
        (["."], "needs a terminal"),
    ],
)
def test_an_error_is_one_line_with_status_2(sample, arguments, cause):
    assert_one_line_error(cli(*arguments, cwd=sample), cause)


def test_a_damaged_model_is_one_line(sample, own_models):
    (own_models / ENCODER / "model.onnx").write_bytes(b"cut short")
    assert_one_line_error(cli("search", "refund", sample), "damaged", "models fetch")


def test_json_stays_alone_on_standard_output_while_the_writer_runs(tmp_path, models):
    write_files(tmp_path, {"rules.txt": "Tuition is refunded on withdrawal."})
    run = cli("search", "money back?", tmp_path, "--json", "--mode", "hyde", "--hypotheses", 1, "--length", 4)
    answer = json.loads(run.stdout)
    assert len(answer["hypotheses"]) == 1
    assert answer["hits"][0]["path"] == str(tmp_path / "rules.txt")


def test_help_and_keyword_search_load_no_model(sample, models):
    assert not imported("--help") & {*RUNTIMES, "numpy", "textual"}
    assert not imported("search", "refund", sample, "--mode", "keyword") & {*RUNTIMES, "textual"}


def test_lines_point_at_the_match(tmp_path):
    write_files(tmp_path, {"notes.txt": "First.\n\nSecond.\n\nThe walrus sleeps."})
    assert cli("search", "walrus", ".", "--lines", cwd=tmp_path).stdout == "notes.txt:5:The walrus sleeps.\n"


def test_paths_are_inert_in_lines_and_exact_after_nul(tmp_path):
    write_files(
        tmp_path, {"a\x1b[31m\n.txt": "A walrus \x1b[2J" + " lies on the ice" * 40, "-rf.txt": "walrus"}
    )
    listed = cli("search", "walrus", ".", "--paths", cwd=tmp_path).stdout
    assert sorted(listed.splitlines()) == ["./-rf.txt", "a\ufffd[31m .txt"]
    exact = cli("search", "walrus", ".", "-l0", cwd=tmp_path).stdout
    assert sorted(exact.split("\0")) == ["", "./-rf.txt", "a\x1b[31m\n.txt"]
    assert "\x1b" not in cli("search", "walrus", ".", cwd=tmp_path).stdout


def test_a_closed_pipe_ends_it_quietly(sample):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "localhyde", "search", "error", sample, "--mode", "keyword", "--lines"]
    run = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (0, b"")


def test_bash_completes_through_the_printed_script():
    assert "_LOCALHYDE_COMPLETE=bash_complete" in cli("completion", "bash").stdout
    asked = {"_LOCALHYDE_COMPLETE": "bash_complete", "COMP_WORDS": "localhyde search x --style con"}
    assert cli(env=asked | {"COMP_CWORD": "4"}).stdout.split() == ["plain,contract"]


def test_every_help_has_examples():
    assert [name for name, context in make_commands.contexts(commands) if not context.command.epilog] == []


def test_the_command_reference_is_current():
    assert make_commands.PAGE.read_text("utf-8") == make_commands.reference(), "Run `make docs`."
