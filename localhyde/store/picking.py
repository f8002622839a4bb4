"""Joining lists of scored ids, and picking their best."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from localhyde.store.catalog import Ids


def joined(parts: Sequence[tuple[Ids, NDArray[Any]]], kind: type[np.floating]) -> tuple[Ids, NDArray[Any]]:
    return (
        np.concatenate([np.zeros(0, np.int64), *(part[0] for part in parts)]),
        np.concatenate([np.zeros(0, kind), *(part[1] for part in parts)]),
    )


def highest(ids: Ids, scores: NDArray[Any], count: int) -> Ids:
    """The rows of that many of the highest scores and of all that tie with them: best first, then by id."""
    least = np.partition(scores, -count)[-count] if 0 < count < len(scores) else -np.inf
    rows = np.flatnonzero(scores >= least)
    return rows[np.lexsort((ids[rows], -scores[rows]))]
