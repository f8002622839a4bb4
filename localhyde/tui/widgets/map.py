"""The question, the hypotheses, the search vector and the top hits, in two dimensions."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.message import Message

from localhyde.errors import LocalhydeError
from localhyde.tui.widgets.ink import Inked

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.search.results import Geometry, Hit
    from localhyde.tui.lane import Lane
    from localhyde.tui.projection import Point

_HITS = 9
_LEGEND = {"Q": "question", "H": "hypothesis", "S": "search vector", "1": "hit"}
_INKS = {"Q": "accent", "S": "mark", "H": "invented", "·": "faint"}
_NUDGES = sorted(product(range(-8, 9), range(-3, 4)), key=lambda step: step[0] ** 2 + 4 * step[1] ** 2)


class Map(Inked):
    ALLOW_SELECT = False

    @dataclass
    class Plotted(Message):
        geometry: Geometry
        points: dict[str, Point]

    @dataclass
    class Picked(Message):
        place: int

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Map: nearer is more alike"
        self.points: dict[str, Point] = {}
        self._source: tuple[Index, Lane] | None = None
        self._geometry: Geometry | None = None
        self._selected = ""
        self._cells: dict[tuple[int, int], tuple[str, str]] = {}
        self.display = False

    def read_from(self, index: Index, lane: Lane) -> None:
        self._source = index, lane

    def show(self, geometry: Geometry | None, hits: list[Hit]) -> None:
        self._geometry = geometry
        if not geometry or not self._source:
            self.points = {}
            self.refresh()
            return
        index, lane = self._source

        def job() -> None:
            from localhyde.tui.projection import project

            vectors = {"Q": geometry.question}
            if geometry.hypotheses:
                vectors["S"] = geometry.search
            vectors |= {f"H{n}": vector for n, vector in enumerate(geometry.hypotheses, 1)}
            try:
                found = index.vectors(hits[:_HITS])
            except LocalhydeError:
                found = []
            vectors |= {str(n): vector for n, vector in enumerate(found, 1) if vector is not None}
            self.post_message(self.Plotted(geometry, project(vectors)))

        lane.submit(job)

    def select(self, place: int) -> None:
        self._selected = str(place + 1)
        self.refresh()

    def on_map_plotted(self, plotted: Plotted) -> None:
        if plotted.geometry is self._geometry:
            self.points = plotted.points
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        _, label = self._cells.get((offset.x, offset.y), ("", "")) if offset else ("", "")
        if label.isdigit():
            self.post_message(self.Picked(int(label) - 1))

    def render(self) -> Text:
        width = self.size.width
        if not self.points:
            return Text.assemble(("This search has no vectors to plot.", self.ink("faint")))
        below = [Text()]
        for sign, name in _LEGEND.items():
            if any(label.startswith(sign) for label in self.points):
                entry = Text.assemble(
                    (sign, self.ink(_INKS.get(sign, "name"))), (f" {name}", self.ink("faint"))
                )
                if below[-1] and len(below[-1] + entry) > width:
                    below.append(Text())
                below[-1] += entry + "  "
        height = self.size.height - len(below)
        self._cells = self._placed(width, height)
        lines = [Text() for _ in range(height)]
        for (x, y), (character, label) in sorted(self._cells.items()):
            style = self.ink(_INKS.get(label[0], "name"))
            lines[y].append(" " * (x - len(lines[y]))).append(character, style)
            if label == self._selected:
                lines[y].stylize("reverse", x)
        return Text("\n").join([*lines, *below])

    def _placed(self, width: int, height: int) -> dict[tuple[int, int], tuple[str, str]]:
        """The character in each cell and the label that it belongs to. Labels never cover each other."""
        cells: dict[tuple[int, int], tuple[str, str]] = {}
        spots = {}
        for label, (across, down) in self.points.items():
            for right, lower in _NUDGES:
                x, y = round(across * (width - 3)) + right, round(down * (height - 1)) + lower
                free = not any((near, y) in cells for near in range(x - 1, x + len(label) + 1))
                if free and 0 <= x <= width - len(label) and 0 <= y < height:
                    cells |= {(x + n, y): (character, label) for n, character in enumerate(label)}
                    spots[label] = x, y
                    break
        if "Q" in spots and "S" in spots:  # The way that the hypotheses pulled the search.
            (x, y), (to_x, to_y) = spots["Q"], spots["S"]
            steps = max(abs(to_x - x) // 2, abs(to_y - y))
            for step in range(1, steps):
                spot = round(x + (to_x - x) * step / steps), round(y + (to_y - y) * step / steps)
                cells.setdefault(spot, ("·", "·"))
        return cells
