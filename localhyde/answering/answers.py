"""What `ask` returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from localhyde.documents.sentences import Span
from localhyde.search.results import Coverage, Hit

NO_ANSWER = "No answer was found in this folder."


@dataclass(frozen=True)
class Source:
    hit: Hit
    """A real passage. Its location is that of the sentence that answers best."""
    spans: tuple[Span, ...]
    """The sentences of it that bear on the question, in order."""

    @property
    def quote(self) -> str:
        """Those sentences on one line, with an ellipsis for what lies between them."""
        text, end = "", self.spans[0][0]
        for start, stop in self.spans:
            text += " … " * bool(self.hit.text[end:start].strip()) + f" {self.hit.text[start:stop]}"
            end = stop
        return " ".join(text.split())

    def as_json(self) -> dict[str, Any]:
        cited = self.hit.as_json()
        return {key: cited[key] for key in ("path", "location", "page", "line", "text")} | {
            "quote": self.quote
        }


@dataclass(frozen=True)
class Claim:
    text: str
    source: Source
    quoted: bool
    """These are the document's own words. Otherwise they are the writer's, and have passed the checks."""

    @property
    def shown(self) -> str:
        return f"“{self.text}”" if self.quoted else self.text


@dataclass(frozen=True)
class Answer:
    question: str
    stage: Literal["searching", "writing", "final"]
    claims: list[Claim] = field(default_factory=list)
    """From one stage to the next, this list only grows."""
    draft: str = ""
    """What the writer has of the next claim. It is unchecked, and may yet be dropped."""
    unanswered: list[str] = field(default_factory=list)
    """The parts of the question for which no answer was found."""
    nearest: list[Source] = field(default_factory=list)
    """For those, passages on the subject that do not seem to answer. They are no citations."""
    explanation: list[str] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    notices: list[str] = field(default_factory=list)

    @property
    def answered(self) -> bool:
        return bool(self.claims)

    @property
    def gaps(self) -> list[str]:
        """What the final answer must add to its claims."""
        if self.stage != "final":
            return []
        return [f"No answer was found to: {part}" for part in self.unanswered] if self.claims else [NO_ANSWER]

    @property
    def text(self) -> str:
        """Each claim is followed by its number, which is its place in `claims`, from 1."""
        return " ".join([*(f"{claim.shown} [{n}]" for n, claim in enumerate(self.claims, 1)), *self.gaps])

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "answered": self.answered,
            "answer": self.text,
            "citations": [
                {"number": number, "claim": claim.text, "quoted": claim.quoted, **claim.source.as_json()}
                for number, claim in enumerate(self.claims, 1)
            ],
            "nearest": [source.as_json() for source in self.nearest],
            **self.coverage.as_json(),
            "notices": self.notices,
            "explanation": self.explanation,
        }
