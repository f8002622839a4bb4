"""How sure a mean over questions is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_FEWEST = 5
_RESAMPLES = 2000


class Estimate(NamedTuple):
    """A mean, with its 95% confidence interval if there were enough values for one."""

    mean: float
    low: float | None
    high: float | None

    @property
    def above_zero(self) -> bool:
        return self.low is not None and self.low > 0

    def shown(self, sign: str = "+") -> str:
        interval = "" if self.low is None else f" ({self.low:{sign}.1f} to {self.high:{sign}.1f})"
        return f"{self.mean:{sign}.1f}{interval}"


def estimate(values: Sequence[float] | np.ndarray) -> Estimate:
    """By a seeded bootstrap over the questions."""
    data = np.asarray(values, float)
    if len(data) < _FEWEST:
        return Estimate(float(data.mean()), None, None)
    chance = np.random.default_rng(0)
    means = [data[chance.integers(len(data), size=len(data))].mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return Estimate(float(data.mean()), low, high)
