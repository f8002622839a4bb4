"""How long jobs tell their caller where they are."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    step: str
    done: int = 0
    total: int | None = None


Reporter = Callable[[Progress], None]
"""May raise to stop the job. Work already committed is kept."""


class Pace:
    """Estimates the time that a step has left from how it has gone so far."""

    def __init__(self) -> None:
        self._first, self._since = Progress(""), 0.0

    def is_new(self, now: Progress) -> bool:
        return (now.step, now.total) != (self._first.step, self._first.total) or now.done < self._first.done

    def seconds_left(self, now: Progress) -> float | None:
        if self.is_new(now):
            self._first, self._since = now, time.monotonic()
        if not now.total or now.done == self._first.done:
            return None
        return (time.monotonic() - self._since) / (now.done - self._first.done) * (now.total - now.done)


def silent(progress: Progress) -> None:
    pass
