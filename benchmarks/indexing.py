"""Indexing SciFact as files, against txtai with the same encoder and passages."""

import subprocess
import sys
import time
from itertools import islice

import localhyde
from benchmarks.measuring import Peers, command, passages_of, seconds, versus
from benchmarks.setting import COLLECTIONS, E5, checkpoint, emptied, environment, only_encoder
from localhyde.evaluation.collection import records

# The real command, which at its end also prints how long it spent in the encoder.
_INSTRUMENTED = """
import atexit, time
from localhyde.cli import main
from localhyde.inference.encoder import Encoder

def passages(encoder, texts, plain=Encoder.passages):
    start = time.perf_counter()
    vectors = plain(encoder, texts)
    spent.append(time.perf_counter() - start)
    return vectors

Encoder.passages, spent = passages, []
atexit.register(lambda: print(sum(spent)))
main()
"""


def indexing(peers: Peers, documents: int | None) -> None:
    home = emptied("indexing")
    (folder := home / "folder").mkdir()
    for name, title, text in islice(records(COLLECTIONS / "scifact/corpus.jsonl"), documents):
        (folder / f"{name}.txt").write_text(f"{title}\n{text}", "utf-8")
    with only_encoder(E5) as model:
        with environment(LOCALHYDE_HOME=home / "text"):
            keywords = seconds(command, "search", "cell", folder, "--mode", "keyword")
        with environment(LOCALHYDE_HOME=home / "whole"):
            start = time.perf_counter()
            arguments = [sys.executable, "-c", _INSTRUMENTED, "index", folder]
            encoding = float(subprocess.check_output(arguments, stderr=subprocess.DEVNULL))
            whole = time.perf_counter() - start
            with localhyde.open(folder) as index:
                texts = [passage.block.titled for passage in passages_of(index)]
    prefixes = model.card.question_prefix, model.card.passage_prefix
    request = {"checkpoint": checkpoint(E5), "prefixes": prefixes, "texts": texts, "target": home / "txtai"}
    theirs = seconds(peers, "with_txtai", "index", **request)
    versus(
        f"Indexing {len(texts):,} passages, {encoding / whole:.0%} in the encoder", "txtai", theirs, whole, 4
    )
    versus("Until keyword search covers them all", "txtai", theirs, keywords, 50)
