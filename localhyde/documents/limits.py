"""How much one file may cost. docs/formats.md states the same figures."""

from dataclasses import dataclass

MB = 1_000_000


@dataclass(frozen=True, slots=True)
class Limits:
    """Each applies to one file, with everything inside it."""

    stall_seconds: float = 120
    """Time without a finished page, sheet, section or member."""
    total_seconds: float = 4 * 3600
    memory: int = 1000 * MB
    characters: int = 250_000_000
    member_bytes: int = 250 * MB
    expanded_bytes: int = 4000 * MB
    members: int = 500_000
    depth: int = 8


LIMITS = Limits()
