"""Fitting a folder's weights to its judgements, and finding out whether that was worth it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from localhyde.evaluation import metrics
from localhyde.evaluation.collection import Judged
from localhyde.evaluation.runs import Search, ranking_of
from localhyde.evaluation.statistics import Estimate, estimate
from localhyde.options import FEWEST_QUESTIONS
from localhyde.progress import Progress, Reporter
from localhyde.search.weights import NEVER

_FOLDS = 5
_WRITER_COST = 0.5
"""The nDCG@10 that the writer must add to a question to be worth its seconds."""
_MARGIN = 0.2
"""What a change must gain to be preferred to the value in force."""
_SHUFFLES = 200
_CHOICES: dict[str, tuple[float, ...]] = {
    "votes": (0, 1, 3, 6),
    "shift": (0, 4),
    "dense": (0.25, 0.45, 0.65, 0.85),
    "feedback": (0, 0.5, 1),
    "reranker": (0, 0.25, 0.5),
    "familiar": (NEVER, 0.6, 0.4, -1),
    "question": (0.4, 0.6, 0.8),
    "lead": (0.1, 0.2, NEVER),
}
"""Fields of `Weights`, in the order in which they are fitted."""

Changes = Mapping[str, float]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Standing:
    ndcg: float
    writer_share: float


@dataclass(frozen=True)
class Tuned:
    kept: bool
    reason: str
    questions: int
    """How many it was measured on."""
    before: Standing | None = None
    after: Standing | None = None
    """On questions that the weights were not fitted to."""
    gain: Estimate | None = None
    changes: Changes = field(default_factory=dict)

    def lines(self) -> list[str]:
        lines = [
            f"{name:<7} nDCG@10 {standing.ndcg:5.1f}, and the writer runs for {standing.writer_share:.0%}"
            for name, standing in (("Before:", self.before), ("After:", self.after))
            if standing
        ]
        if self.gain:
            lines.append(f"Change: {self.gain.shown()}, cross-validated on {self.questions} questions")
        return [*lines, self.reason]

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "gain": self.gain and self.gain._asdict()}


def too_few(count: int) -> Tuned:
    return Tuned(
        False,
        f"Nothing was changed: only {count} of the {FEWEST_QUESTIONS} questions needed have a relevant "
        "document. With fewer, a gain cannot be told from luck. Judge more questions.",
        count,
    )


class _Trials:
    """Runs each question under each set of weights once, through the search that users get."""

    def __init__(self, searching: Callable[[Changes], Search], questions: Sequence[Judged], report: Reporter):
        self._searching, self._questions, self._report = searching, questions, report
        self._done: dict[tuple[tuple[str, float], ...], dict[int, tuple[list[str], bool]]] = {}

    def run(self, changes: Changes, rows: Rows, step: str) -> list[tuple[list[str], bool]]:
        done, search = self._done.setdefault(tuple(sorted(changes.items())), {}), self._searching(changes)
        missing = [row for row in rows.tolist() if row not in done]
        for count, row in enumerate(missing):
            self._report(Progress(step, count, len(missing)))
            results = search(self._questions[row].question, k=10)
            done[row] = ranking_of(results, self._questions[row]), bool(results.hypotheses)
        return [done[row] for row in rows.tolist()]

    def measure(self, changes: Changes, rows: Rows, step: str) -> NDArray[np.float64]:
        """For each question, its nDCG@10 and whether the writer ran."""
        outcomes = zip(rows.tolist(), self.run(changes, rows, step), strict=True)
        return np.array(
            [(100 * metrics.ndcg(found, self._questions[row].grades), ran) for row, (found, ran) in outcomes]
        )


def _worth(measured: NDArray[np.float64]) -> NDArray[np.float64]:
    return measured[:, 0] - _WRITER_COST * measured[:, 1]


def _climb(trials: _Trials, defaults: Changes, rows: Rows, step: str) -> Changes:
    """One weight at a time, starting from the defaults."""
    changes: Changes = {}
    best = _worth(trials.measure(changes, rows, step)).mean()
    for name, values in _CHOICES.items():
        others = changes
        for value in (value for value in values if value != defaults[name]):
            tried = {**others, name: value}
            worth = _worth(trials.measure(tried, rows, f"{step}: {name}")).mean()
            if worth > best + _MARGIN:
                changes, best = tried, worth
    return changes


def _beats_chance(rankings: Sequence[list[str]], questions: Sequence[Judged]) -> bool:
    """Whether the hits suit their own question's judgements better than they suit any shuffle of them."""
    gains = np.array([[metrics.ndcg(found, each.grades) for each in questions] for found in rankings])
    chance, rows = np.random.default_rng(0), np.arange(len(gains))
    return all(gains[rows, chance.permutation(rows)].sum() < gains.trace() for _ in range(_SHUFFLES))


def fit(
    present: Search,
    searching: Callable[[Changes], Search],
    defaults: Changes,
    questions: Sequence[Judged],
    report: Reporter,
) -> Tuned:
    """`present` is today's search. No search may use a question's own judgements."""
    every, count = np.arange(len(questions)), len(questions)
    plain = _Trials(lambda _: lambda question, k: present(question, "hybrid", k), questions, report)
    if not _beats_chance([found for found, _ in plain.run({}, every, "Checking the judgements")], questions):
        reason = (
            "Nothing was changed: the judged documents suit their questions no better than a shuffle would, "
            "so there is nothing to learn. Check that each question is paired with its own files."
        )
        return Tuned(False, reason, count)

    before = _Trials(lambda _: present, questions, report).measure({}, every, "Measuring today's ranking")
    trials, after = _Trials(searching, questions, report), np.zeros_like(before)
    changes = _climb(trials, defaults, every, "Fitting")
    for fold in range(_FOLDS):
        step, held = f"Cross-validating, {fold + 1} of {_FOLDS}", every % _FOLDS == fold
        after[held] = trials.measure(_climb(trials, defaults, every[~held], step), every[held], step)
    kept = estimate(_worth(after) - _worth(before)).above_zero
    reason = (
        "The new ranking is kept. `localhyde tune --undo` takes it back."
        if kept
        else "Nothing was changed: on questions that they were not fitted to, other weights did not clearly "
        "beat today's. More judged questions may show a gain."
    )
    standings = (Standing(*each.mean(axis=0).tolist()) for each in (before, after))
    return Tuned(
        kept, reason, count, next(standings), next(standings), estimate((after - before)[:, 0]), changes
    )
