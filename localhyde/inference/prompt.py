"""What the writer is asked. Apart from the writer, so that naming a request loads no model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prompt:
    instruction: str
    text: str
    """Follows the instruction in the same message."""
    opening: str = ""
    """Starts the reply for the writer, and is not part of what it yields."""


@dataclass(frozen=True)
class Sampling:
    count: int
    tokens: int
    temperature: float
    seed: int = 1
