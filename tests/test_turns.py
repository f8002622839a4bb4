"""Indexing gives way to the writer."""

import subprocess
import sys
import threading

import pytest

import localhyde
from localhyde import turns

_HOLD = "from localhyde.turns import going_first\nwith going_first():\n    print(flush=True)\n    input()"


@pytest.fixture
def other_search(models, monkeypatch):
    monkeypatch.setattr(turns, "_waits_again_at", 0.0)
    with subprocess.Popen(
        [sys.executable, "-c", _HOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        yield other
        other.kill()


@pytest.mark.parametrize("method", ["stages", "answering"])
def test_a_search_goes_first_only_while_it_runs(models, indexed, method):
    index = indexed({"a.txt": "Tuition is refunded after a withdrawal.", "b.txt": "Cats sleep a lot."})
    options = {"route": False} if method == "stages" else {}
    stages = getattr(index, method)("Do I get my money back?", **options)
    for _ in range(3):
        next(stages)
    assert turns.is_anyone_first()
    stages.close()
    assert not turns.is_anyone_first()


def test_embedding_waits_for_a_search_in_another_process_even_a_killed_one(other_search, sample, monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 600)
    waiting, plain = threading.Event(), turns.is_anyone_first
    monkeypatch.setattr(turns, "is_anyone_first", lambda: plain() and (waiting.set() or True))
    with localhyde.open(sample) as index:
        (updating := threading.Thread(target=index.update)).start()
        assert waiting.wait(120)
        assert index.search("tuition", "keyword").hits
        assert index.coverage().waiting == index.coverage().passages
        other_search.kill()
        updating.join()
        assert not index.coverage().waiting


def test_a_search_that_never_ends_does_not_stop_indexing(other_search, sample, monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 0.1)
    with localhyde.open(sample) as index:
        assert index.update().embedded
        assert not index.coverage().waiting
    assert turns.is_anyone_first()
