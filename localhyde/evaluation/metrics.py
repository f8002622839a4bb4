"""Retrieval metrics, as trec_eval defines them."""

import math
from collections.abc import Iterable, Mapping, Sequence

Grades = Mapping[str, int]


def ndcg(ranking: Sequence[str], grades: Grades, depth: int = 10) -> float:
    def gain(found: Iterable[int]) -> float:
        return sum(max(grade, 0) / math.log2(place + 2) for place, grade in enumerate(found))

    ideal = gain(sorted(grades.values(), reverse=True)[:depth])
    return gain(grades.get(name, 0) for name in ranking[:depth]) / ideal if ideal else 0.0


def recall(ranking: Sequence[str], grades: Grades, depth: int = 100) -> float:
    relevant = {name for name, grade in grades.items() if grade > 0}
    return len(relevant.intersection(ranking[:depth])) / len(relevant) if relevant else 0.0


def reciprocal_rank(ranking: Sequence[str], grades: Grades) -> float:
    return next((1 / place for place, name in enumerate(ranking, 1) if grades.get(name, 0) > 0), 0.0)
