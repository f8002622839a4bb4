"""Styled text that is never parsed as markup, with its styles taken from the stylesheet."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from localhyde.inert import inert

_NAMES = "accent", "closest", "down", "faint", "invented", "mark", "name", "selected", "up", "warning"


class Inked(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{name}" for name in _NAMES}

    def ink(self, name: str) -> Style:
        """Without a background, so that it can be laid over a selected row."""
        style = self.get_component_rich_style(f"ink--{name}")
        return style.without_color + Style(color=style.color)

    def marked(self, text: str, marks: Iterable[tuple[int, int]]) -> Text:
        shown, mark = Text(inert(text)), self.ink("mark")
        for start, end in marks:
            shown.stylize(mark, start, end)
        return shown

    def coded(self, text: str) -> Text:
        """With what stands between backticks set off as a command or a key."""
        parts = inert(text).split("`")
        return Text.assemble(*((part, self.ink("accent") if n % 2 else "") for n, part in enumerate(parts)))

    def strip(self, line: Text, width: int, base: Style | None = None) -> Strip:
        base = base or self.rich_style
        line = line.copy()
        line.truncate(width, overflow="ellipsis")
        segments = Segment.apply_style(line.render(self.app.console), base)
        return Strip(segments).adjust_cell_length(width, base)


class Lines(ScrollView, Inked, can_focus=False):
    """A pane that draws only the lines in view, which keeps a keystroke cheap however long it is."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = Inked.COMPONENT_CLASSES  # Textual asks only the first base.

    @property
    def width(self) -> int:
        return max(self.scrollable_content_region.width, 4)
