"""Styled text that is never parsed as markup, with its styles taken from the stylesheet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from localhyde.inert import inert
from localhyde.tui.wrapping import Span, runs

Stroke = tuple[str, str]
"""Inert text, and the name of its ink or "" for none."""
_NAMES = "accent", "closest", "down", "faint", "invented", "mark", "name", "selected", "up", "warning"


def strokes(text: str, line: Span, marks: Sequence[Span], ink: str = "mark") -> list[Stroke]:
    return [(text[start:end], ink if marked else "") for start, end, marked in runs(line, marks)]


class Inked(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{name}" for name in _NAMES}

    def ink(self, name: str) -> Style:
        """Without a background, so that it can be laid over a selected row."""
        style = self.get_component_rich_style(f"ink--{name}")
        return style.without_color + Style(color=style.color)

    def coded(self, text: str) -> Text:
        """With what stands between backticks set off as a command or a key."""
        parts = inert(text).split("`")
        return Text.assemble(*((part, self.ink("accent") if n % 2 else "") for n, part in enumerate(parts)))


class Lines(ScrollView, Inked, can_focus=False):
    """A pane that draws only the lines in view, which keeps a keystroke cheap however long it is."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = Inked.COMPONENT_CLASSES  # Textual asks only the first base.

    @property
    def width(self) -> int:
        return max(self.size.width - 1, 4)  # The last column is a margin.

    @cached_property
    def _palettes(self) -> dict[bool, dict[str, Style]]:
        """For plain and selected rows. Asking Textual for a style on every line is half a frame's work."""
        bases = {
            False: self.rich_style,
            True: self.rich_style + self.get_component_rich_style("ink--selected"),
        }
        return {
            selected: {"": base} | {name: base + self.ink(name) for name in _NAMES}
            for selected, base in bases.items()
        }

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("_palettes", None)

    def strip(self, line: Iterable[Stroke], width: int, selected: bool = False) -> Strip:
        palette = self._palettes[selected]
        segments = [Segment(text, palette[ink]) for text, ink in line if text]
        return Strip(segments).adjust_cell_length(width, palette[""])
