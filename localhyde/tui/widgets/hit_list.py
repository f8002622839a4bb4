"""The hits: file, location and snippet, and how each moved when the search was refined."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from localhyde.inert import inert_line
from localhyde.tui.widgets.ink import Lines, Stroke, strokes
from localhyde.tui.wording import tail
from localhyde.tui.wrapping import fitting, wrap

if TYPE_CHECKING:
    from localhyde.search.results import Hit

_ROOMY = 24
_ONE_LINE_TITLE = 56


class HitList(Lines):
    @dataclass
    class Moved(Message):
        """The selection or the view did."""

    @dataclass
    class Activated(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []
        self.place = 0
        self.within = ""
        """The subfolder that every hit is in, which need not be shown."""
        self.marks: dict[tuple[str, str], bool] = {}
        """The user's judgements for this query."""
        self._picked = False
        self._before: dict[Hashable, int] | None = None
        self._rows: dict[int, list[Strip]] = {}

    @property
    def selected(self) -> Hit | None:
        return self.hits[self.place] if self.hits else None

    @property
    def painted(self) -> bool:
        return bool(self._rows)

    @property
    def row_height(self) -> int:
        return 4 if self.size.height >= _ROOMY else 3

    @property
    def in_view(self) -> range:
        first, height = int(self.scroll_y), self.row_height
        return range(first // height, min(len(self.hits), (first + self.size.height) // height + 1))

    def start(self, hits: list[Hit]) -> None:
        self._picked = False
        self.renew(hits)

    def renew(self, hits: list[Hit], before: list[Hit] | None = None, *, keep: bool = False) -> None:
        """A hit that the user picked stays selected, on the same row, and with `keep` even if it fell out."""
        picked = self.selected if self._picked else None
        row = self.place * self.row_height - self.scroll_y if picked else 0
        identities = [hit.passage.identity for hit in hits]
        self.hits, self.place = list(hits), 0
        if picked and picked.passage.identity in identities:
            self.place = identities.index(picked.passage.identity)
        elif picked and keep:
            self.place = len(hits)
            self.hits.append(picked)
        self._before = {hit.passage.identity: n for n, hit in enumerate(before)} if before else None
        self._redraw()
        self.scroll_to(y=max(0, self.place * self.row_height - row), animate=False, immediate=True)
        self.post_message(self.Moved())

    def lengthen(self, hits: list[Hit]) -> None:
        """Those already shown keep their places, though a deeper search may order them differently."""
        shown = {hit.passage.identity for hit in self.hits}
        self.hits += [hit for hit in hits if hit.passage.identity not in shown]
        self._redraw()
        self.post_message(self.Moved())

    def improve(self, hit: Hit) -> None:
        if hit in self.hits:
            place = self.hits.index(hit)
            self.hits[place] = hit
            self._rows.pop(place, None)
            self.refresh()

    def mark(self, hit: Hit, relevant: bool | None) -> None:
        self.marks.pop(document := (hit.passage.relative, hit.passage.member), None)
        if relevant is not None:
            self.marks[document] = relevant
        self._redraw()

    def mark_of(self, hit: Hit) -> bool | None:
        return self.marks.get((hit.passage.relative, hit.passage.member))

    def select(self, place: int) -> None:
        if not self.hits:
            return
        self._rows.pop(self.place, None)
        self.place, self._picked = min(max(place, 0), len(self.hits) - 1), True
        self._rows.pop(self.place, None)
        self._keep_in_view()
        self.refresh()
        self.post_message(self.Moved())

    def movement(self, place: int) -> str:
        if self._before is None:
            return ""
        was = self._before.get(self.hits[place].passage.identity)
        if was is None:
            return "new" if place < len(self._before) else ""
        return f"▲{was - place}" if was > place else f"▼{place - was}" if was < place else ""

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            place = (offset.y + int(self.scroll_y)) // self.row_height
            if place < len(self.hits):
                self.select(place)
                if event.chain == 2:
                    self.post_message(self.Activated())

    def on_resize(self) -> None:
        self._redraw()
        self._keep_in_view()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._rows = {}

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def _keep_in_view(self) -> None:
        row = Region(0, self.place * self.row_height, 1, self.row_height)
        self.scroll_to_region(row, animate=False, immediate=True)

    def _redraw(self) -> None:
        self._rows = {}
        self.virtual_size = Size(0, len(self.hits) * self.row_height)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        place, line = divmod(y + self.scroll_offset.y, self.row_height)
        if place < len(self.hits) and place not in self._rows:
            self._rows[place] = self._row(place)
        row = self._rows.get(place, [])
        return row[line] if line < len(row) else self.strip([], self.width)

    def _row(self, place: int) -> list[Strip]:
        hit, width, selected = self.hits[place], self.width - 2, place == self.place
        location = hit.location.removeprefix(f"{hit.passage.member}, ")  # The title names the member.
        location = tail(inert_line(location + (f"  +{len(hit.others)}" if hit.others else "")), width // 2)
        beside, lead = (f"  {location}", "") if width >= _ONE_LINE_TITLE else ("", f"{location} · ")
        text, marks = hit.snippet(2 * width)
        text = inert_line(text)
        first = next(wrap(text, width - cell_len(lead)), (0, 0))
        start = len(text) - len(text[first[1] :].lstrip())
        end = fitting(text, start, len(text), width - 1)
        lines = (
            [*self._title(place, width - cell_len(beside)), (beside, "faint")],
            [(lead, "faint"), *strokes(text, first, marks)],
            [*strokes(text, (start, end), marks), ("…" * (end < len(text)), "")],
        )
        bar = "▌ " if selected else "  ", "accent"
        return [self.strip([bar, *line], width + 2, selected) for line in lines]

    def _title(self, place: int, width: int) -> list[Stroke]:
        passage, movement = self.hits[place].passage, self.movement(place)
        number, movement = f"{place + 1} ", f"{movement} ".lstrip()
        mark = {True: "✓ ", False: "✗ ", None: ""}[self.mark_of(self.hits[place])]
        folder, _, name = passage.relative.removeprefix(self.within).rpartition("/")
        name += f" > {passage.member}" * bool(passage.member)
        path = tail(inert_line(f"{folder}/{name}" if folder else name), width - len(number + mark + movement))
        return [
            (number, "faint"),
            (mark, "up" if mark == "✓ " else "down"),
            (movement, "down" if movement.startswith("▼") else "up"),
            (path[: -len(name)], "faint"),
            (path[-len(name) :], "name"),
        ]
