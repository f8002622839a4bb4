"""How the UI words paths, counts and times."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len

from localhyde.inert import inert, inert_line

if TYPE_CHECKING:
    from localhyde.search.results import Hit


def folder_name(folder: Path) -> str:
    home = Path.home()
    return inert_line(str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder))


def tail(text: str, width: int) -> str:
    """The end of a path that is too long, since that is where its name is."""
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return f"…{text}"


def time_left(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{max(1, round(seconds))} s left"
    return f"{minutes} min left" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min left"


def cited(hit: Hit) -> str:
    return f"{inert(hit.text).strip()}\n\n— {inert_line(f'{hit.path}, {hit.location}')}\n"
