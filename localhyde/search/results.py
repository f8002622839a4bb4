"""What a search returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from localhyde.documents.model import Block, Unsearched
from localhyde.documents.sentences import Span, sentences
from localhyde.search.words import Marker
from localhyde.store.terms import fold
from localhyde.store.vectors import Floats

_FOCUS = 240


@dataclass(frozen=True)
class Passage:
    root: Path
    relative: str
    member: str
    """Where its document lies inside the file. Empty for the file itself."""
    type: str
    date: float
    language: str
    position: int
    """Its place among the passages of its document, from 0."""
    block: Block

    @property
    def identity(self) -> tuple[Path, str, str]:
        """Names its document, and breaks ties."""
        return self.root, self.relative, self.member


@dataclass(frozen=True)
class Hit:
    """One document, with its best passage."""

    passage: Passage
    score: float
    """Orders the hits of one search. It is no probability, and cannot be compared across searches."""
    others: tuple["Hit", ...] = ()
    """The document's other matching passages, best first."""
    ranks: dict[str, int] = field(default_factory=dict, compare=False)
    """The document's rank, from 1, in each arm that found it."""
    marker: Marker = field(default=Marker(), repr=False, compare=False)
    closest: Span | None = field(default=None, repr=False, compare=False)
    cited: Span | None = field(default=None, repr=False, compare=False)
    """The sentence that an answer rests on."""

    @property
    def path(self) -> Path:
        return self.passage.root / self.passage.relative

    @property
    def text(self) -> str:
        return self.passage.block.text

    @property
    def page(self) -> int | None:
        return self.passage.block.page

    @property
    def line(self) -> int | None:
        """The line or row of the best match within the passage."""
        first = self.passage.block.line
        marks = [] if self.cited else self.marks
        at = next((start for start, _ in marks if start >= self.focus[0]), self.focus[0])
        return None if first is None else first + self.text.count("\n", 0, at)

    @property
    def location(self) -> str:
        block = self.passage.block
        parts = [self.passage.member, block.place, "" if self.line is None else f"{block.unit} {self.line}"]
        if not any(parts[1:]):
            parts.append(block.heading or f"passage {self.passage.position + 1}")
        return ", ".join(filter(None, parts))

    @cached_property
    def marks(self) -> list[Span]:
        """Where the query's words stand in `text`."""
        return self.marker.marks(self.text, self.passage.language)

    @cached_property
    def focus(self) -> Span:
        """The part of `text` to show first: the sentence with the most different matched words."""
        if self.cited or not self.marks:
            return self.cited or self.closest or sentences(self.text)[0]

        def matched(span: Span) -> int:
            return len(
                {fold(self.text[start:end]) for start, end in self.marks if span[0] <= start < span[1]}
            )

        start, end = max(sentences(self.text), key=matched)
        if end - start > _FOCUS:  # A table, a list or code: take its best line.
            starts = [start, *(at + 1 for at in range(start, end - 1) if self.text[at] == "\n")]
            start = max(zip(starts, [*starts[1:], end], strict=True), key=matched)[0]
        return start, end

    def snippet(self, length: int) -> tuple[str, list[Span]]:
        """About that many characters from the focus on, on one line, with the marks in them."""
        start = self.focus[0]
        first = next((mark for mark in self.marks if mark[0] >= start), (start, start))
        if cut := first[1] - start > length * 2 // 3:
            start = max(start, first[0] - length // 4)
            start = self.text.find(" ", start, first[0]) + 1 or start
        shown, marks, at = "…" * cut, [], start
        for opening, closing in [*(mark for mark in self.marks if mark[0] >= start), (len(self.text),) * 2]:
            gap = self.text[at:opening]
            shown += " ".join(f"|{gap}|".split())[1:-1]
            if len(shown) >= length or opening == closing:
                break
            marks.append((len(shown), len(shown) + closing - opening))
            shown, at = shown + self.text[opening:closing], closing
        if len(shown) > length:
            shown = shown[: length - 1] + "…"
        return shown, [(opening, min(closing, len(shown))) for opening, closing in marks]

    def as_json(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "location": self.location,
            "page": self.page,
            "line": self.line,
            "score": round(self.score, 6),
            "text": self.text,
            "heading": self.passage.block.heading,
            "member": self.passage.member,
            "type": self.passage.type,
            "ranks": self.ranks,
            "others": [{"location": hit.location, "page": hit.page, "line": hit.line} for hit in self.others],
        }


@dataclass(frozen=True)
class Geometry:
    """The vectors of one search."""

    question: Floats
    hypotheses: list[Floats]
    search: Floats


@dataclass(frozen=True)
class Coverage:
    """How much of the folders a search could see."""

    unsearched: list[Unsearched] = field(default_factory=list)
    ignored: int = 0
    passages: int = 0
    waiting: int = 0
    """Passages that have no vector yet."""
    complete: bool = True
    """False while the last update has not finished reading."""

    @property
    def embedded(self) -> float:
        return 1 - self.waiting / self.passages if self.passages else 1.0

    def as_json(self) -> dict[str, Any]:
        return {
            "unsearched": [{"path": entry.path, "reason": entry.reason} for entry in self.unsearched],
            "embedded": self.embedded,
            "ignored": self.ignored,
            "complete": self.complete,
        }

    def joined(self, other: "Coverage") -> "Coverage":
        return Coverage(
            self.unsearched + other.unsearched,
            self.ignored + other.ignored,
            self.passages + other.passages,
            self.waiting + other.waiting,
            self.complete and other.complete,
        )


@dataclass(frozen=True)
class Results:
    query: str
    mode: str
    """The mode that ran, which is `keyword` when no encoder is installed."""
    stage: Literal["first", "writing", "final"]
    hits: list[Hit]
    hypotheses: list[str] = field(default_factory=list)
    """Invented by the writer. Never evidence."""
    weak: bool = False
    """Nothing looks relevant: the hits are merely the nearest."""
    coverage: Coverage = Coverage()
    notices: list[str] = field(default_factory=list)
    """What the user should know, such as a model that is missing."""
    explanation: list[str] = field(default_factory=list)
    """What each stage did, and why."""
    geometry: Geometry | None = field(default=None, repr=False, compare=False)

    @property
    def unsearched(self) -> list[Unsearched]:
        return self.coverage.unsearched

    @property
    def embedded(self) -> float:
        return self.coverage.embedded

    def as_json(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "mode": self.mode,
            "hypotheses": self.hypotheses,
            "hits": [hit.as_json() for hit in self.hits],
            "weak": self.weak,
            **self.coverage.as_json(),
            "notices": self.notices,
            "explanation": self.explanation,
        }
