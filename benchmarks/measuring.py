"""Timing, calling a peer, and printing a result."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from localhyde.cores import usable_cores
from localhyde.search.corpus import opened
from localhyde.search.query import Restriction
from localhyde.search.results import Passage


def seconds(job: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def command(*arguments: object) -> None:
    """The real `localhyde`, in a new process."""
    done = subprocess.run([sys.executable, "-m", "localhyde", *map(str, arguments)], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())


@dataclass(frozen=True)
class Peers:
    python: Path

    def __call__(self, script: str, job: str, **request: Any) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            reply = Path(scratch, "reply.json")
            done = subprocess.run(
                [self.python, Path(__file__).with_name("peers") / f"{script}.py", job, reply],
                input=json.dumps({"cores": usable_cores(), **request}, default=str),
                capture_output=True,
                text=True,
            )
            if done.returncode:
                sys.exit(done.stderr)
            return json.loads(reply.read_text())


def passages_of(searcher: Any, vectors: Path | None = None) -> list[Passage]:
    """All of an index's, for a peer to be given the same. Their vectors are saved to that file."""
    with opened(searcher.scopes, Restriction()) as corpus:
        ids = corpus.everything().ids.tolist()
        if vectors:
            np.save(vectors, np.concatenate([matrix for _, matrix in corpus.vectors(ids)]))
        return list(corpus.passages(ids).values())


def versus(work: str, peer: str, theirs: float, ours: float, target: float | None, unit: str = "s") -> None:
    """The figures are times, or rates if the unit ends in "/s"."""
    ratio = ours / theirs if unit.endswith("/s") else theirs / ours
    verdict = "" if target is None else f" (target {target:g}x: {'met' if ratio >= target else 'MISSED'})"
    print(
        f"{work}: {peer} {theirs:.4g} {unit}, localhyde {ours:.4g} {unit}, {ratio:.2f}x{verdict}", flush=True
    )
