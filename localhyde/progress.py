"""How long jobs tell their caller where they are."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    step: str
    done: int = 0
    total: int | None = None


Reporter = Callable[[Progress], None]
"""May raise to stop the job. Work already committed is kept."""


def silent(progress: Progress) -> None:
    pass
