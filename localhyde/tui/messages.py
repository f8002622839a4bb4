"""What the screen asks of the background, and what comes back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from textual.message import Message

if TYPE_CHECKING:
    from localhyde.answering.answers import Answer
    from localhyde.progress import Progress
    from localhyde.search.results import Coverage, Hit, Results

PAGE = 20


@dataclass(frozen=True, eq=False)
class Request:
    """Compared by identity: an answer counts only while its request is the latest."""

    query: str
    mode: str = "auto"
    refine: bool = False
    given: tuple[str, ...] = ()
    insist: bool = False
    """Run the writer even where `auto` would skip it."""
    like: Hit | None = None
    """Find documents like this one, whatever the query."""
    answer: bool = False
    """Answer the query. The hits are then the answer's sources."""
    k: int = PAGE
    purpose: Literal["new", "again", "more"] = "new"
    """Whether its hits start a list, renew the one on screen, or lengthen it."""

    @property
    def slow(self) -> bool:
        return self.refine or self.answer or self.like is not None


@dataclass
class Answered(Message):
    request: Request
    results: Results
    marks: dict[tuple[str, str], bool] = field(default_factory=dict)
    """Whether the user has called a document relevant to the query, by path and member."""
    answer: Answer | None = None


@dataclass
class Refused(Message):
    request: Request
    reason: str


@dataclass
class Focused(Message):
    """A hit without a matched word, now with its closest sentence."""

    request: Request
    hit: Hit


@dataclass
class Warmed(Message):
    """The encoder is loaded, so that meaning counts from now on."""


@dataclass
class Described(Message):
    encoder: str | None
    style: str
    notices: list[str]


@dataclass
class Progressed(Message):
    coverage: Coverage
    progress: Progress | None = None
    seconds_left: float | None = None
    problem: str = ""
    """Why the index is not being updated."""
    changed: bool = False
    """A search could now give other hits."""


@dataclass
class Crashed(Message):
    error: Exception
