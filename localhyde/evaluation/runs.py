"""Running judged questions through the search that users get."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from localhyde.errors import InputError
from localhyde.evaluation import metrics
from localhyde.evaluation.collection import Judged, document_id
from localhyde.options import MODES
from localhyde.progress import Progress, Reporter
from localhyde.search.results import Results

Search = Callable[..., Results]
DEPTH = 100
VARIANTS: dict[str, dict[str, Any]] = {
    **{mode: {"mode": mode} for mode in MODES},
    "no-writer": {"strategy": "none"},
    "no-reranker": {"rerank": False},
    "no-routing": {"route": False},
    "untuned": {},
    "rewrite": {"strategy": "rewrite"},
    "multi-query": {"strategy": "multi-query"},
}
"""The modes, and `auto` with one thing changed."""


@dataclass(frozen=True)
class Run:
    variant: str
    questions: Sequence[Judged]
    rankings: list[list[str]]
    seconds: list[float]
    written: int
    """How many questions got hypotheses."""

    @property
    def gains(self) -> NDArray[np.float64]:
        """Each question's nDCG@10."""
        pairs = zip(self.rankings, self.questions, strict=True)
        return np.array([100 * metrics.ndcg(ranking, question.grades) for ranking, question in pairs])

    def summary(self) -> dict[str, Any]:
        pairs = [
            (ranking, question.grades)
            for ranking, question in zip(self.rankings, self.questions, strict=True)
        ]
        measures = {"ndcg@10": metrics.ndcg, "recall@100": metrics.recall, "mrr": metrics.reciprocal_rank}
        return {
            "mode": self.variant,
            "questions": len(pairs),
            **{name: 100 * fmean(measure(*pair) for pair in pairs) for name, measure in measures.items()},
            "median_ms": 1000 * median(self.seconds),
            "mean_ms": 1000 * fmean(self.seconds),
            "writer_share": self.written / len(pairs),
        }

    def write_trec(self, path: Path) -> None:
        """Scores are made from ranks, because trec_eval would break ties in an order of its own."""
        lines = (
            f"{question.id} Q0 {name} {place} {DEPTH + 1 - place} localhyde-{self.variant}\n"
            for question, ranking in zip(self.questions, self.rankings, strict=True)
            for place, name in enumerate(ranking, 1)
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines), "utf-8")


def check_variants(variants: Sequence[str]) -> None:
    for variant in variants:
        if variant not in VARIANTS:
            raise InputError(f"There is no mode {variant!r}. Choose from: {', '.join(VARIANTS)}.")


def ranking_of(results: Results, question: Judged) -> list[str]:
    """A message or member counts as its file, if it was the file that was judged."""
    names = []
    for hit in results.hits:
        own, file = (document_id(hit.passage.relative, member) for member in (hit.passage.member, ""))
        names.append(file if file in question.grades and own not in question.grades else own)
    return list(dict.fromkeys(names))


def run(search: Search, questions: Sequence[Judged], variant: str, report: Reporter, **options: Any) -> Run:
    rankings, seconds, written = [], [], 0
    for done, question in enumerate(questions):
        report(Progress(variant, done, len(questions)))
        start = time.perf_counter()
        results = search(question.question, k=DEPTH, **{**options, **VARIANTS[variant]})
        seconds.append(time.perf_counter() - start)
        if results.notices:  # A figure from a degraded mode would carry the wrong name.
            raise InputError(f"{variant} cannot be measured. {results.notices[0]}")
        rankings.append(ranking_of(results, question))
        written += bool(results.hypotheses)
    return Run(variant, questions, rankings, seconds, written)
