"""Cards: all that differs between models, as data."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from localhyde.errors import ModelError

Role = Literal["encoder", "reranker", "writer"]
ROLES: tuple[Role, ...] = ("encoder", "reranker", "writer")


@dataclass(frozen=True)
class Ranking:
    """How far an encoder is trusted. The defaults are cautious, for encoders that were never tuned."""

    dense: float = 0.25
    """The dense arm's share of the fused score. The keyword arm has the rest."""
    question: float = 0.5
    """The question's share of `auto`'s search vector. The hypotheses have the rest."""
    feedback: float = 0.0
    """What a hit gains by being like the best ones, in deviations of the fused score."""


@dataclass(frozen=True)
class Card:
    name: str
    role: Role
    licence: str = "unknown"
    commercial: bool = True
    repository: str = ""
    revision: str = "main"
    files: dict[str, str] = field(default_factory=dict)
    """What to download, with each file's SHA-256, or "" where it is not known."""
    default: bool = False
    fallback: str = ""
    """The model to prepare when this one is declined, cannot be had or fails its check."""
    languages: list[str] = field(default_factory=list)
    """ISO 639-1 codes. Empty means many, or not known."""
    window: int = 512
    pooling: Literal["mean", "cls"] = "mean"
    normalise: bool = True
    question_prefix: str = ""
    passage_prefix: str = ""
    published: list[dict[str, Any]] = field(default_factory=list)
    """Scores that the makers published: `question`, `passage` and `score`."""
    relevant: float | None = None
    """The score from which a passage looks relevant, where one has been measured."""
    unrelated: float | None = None
    """An encoder's usual score for an unrelated passage."""
    answers: float = 0.0
    """A reranker's score, less a penalty for missing words, from which a passage answers a question."""
    quantization: str = "Q4_0"
    ranking: Ranking = Ranking()

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Card":
        return cls(**{**data, "ranking": Ranking(**data.get("ranking", {}))})

    def knows(self, language: str | None) -> bool:
        return not language or not self.languages or language in self.languages


@cache
def shipped_cards() -> dict[str, Card]:
    package = Path(__file__).parent.parent
    # A wheel carries the cards inside the package; a checkout keeps them beside it.
    paths = [*package.glob("shipped_cards/*.toml")] or [*package.parent.glob("models/*.toml")]
    return {
        path.stem: Card.of({"name": path.stem, **tomllib.loads(path.read_text("utf-8"))})
        for path in sorted(paths)
    }


def card_named(name: str) -> Card:
    cards = shipped_cards()
    if name not in cards:
        raise ModelError(f"There is no model named {name!r}. Choose one of: {', '.join(cards)}.")
    return cards[name]


def default_card(role: Role) -> Card:
    return next(card for card in shipped_cards().values() if card.role == role and card.default)
