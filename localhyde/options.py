"""How a search may be steered."""

from dataclasses import dataclass

from localhyde.errors import InputError

MODES = ("auto", "hybrid", "keyword", "dense", "hyde")
STRATEGIES = ("hyde", "rewrite", "multi-query", "none")
FEWEST_QUESTIONS = 30
"""Judged ones, without which `tune` changes nothing."""
TUNING_SAMPLE = 100


@dataclass(frozen=True)
class Options:
    mode: str = "auto"
    k: int | None = 10
    """How many hits. None lists every document that matches the keywords."""
    prefix: bool = False
    """Take the last word as still being typed."""
    hypotheses: int = 4
    """How many the writer writes."""
    length: int = 24
    """Tokens in each."""
    temperature: float = 0.7
    question_weight: float | None = None
    """The question's share of the search vector. None is 1/(N+1) in `hyde` and the card's in `auto`."""
    style: str | None = None
    """A style's name, or the user's own instruction. None is the one remembered for the folder."""
    given: tuple[str, ...] = ()
    """Hypotheses to search with, in place of the writer's."""
    strategy: str = "hyde"
    """What the writer is used for in `auto`."""
    route: bool = True
    """Let `auto` skip the writer where it would not help."""
    rerank: bool = True

    def __post_init__(self) -> None:
        for name, choices in (("mode", MODES), ("strategy", STRATEGIES)):
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} {getattr(self, name)!r}. Try {', '.join(choices)}.")
        limits = {
            "k": (1, 10**9),
            "hypotheses": (1, 16),
            "length": (1, 192),
            "temperature": (0, 2),
            "question_weight": (0, 1),
        }
        for name, (least, most) in limits.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise InputError(f"{name} cannot be {value}. Give a number from {least} to {most:,}.")
