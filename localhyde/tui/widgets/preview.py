"""The selected passage within its document, which is fetched a stretch at a time as the user scrolls."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from rich.text import Text
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from localhyde.errors import LocalhydeError
from localhyde.inert import inert, inert_line
from localhyde.tui.widgets.ink import Lines, strokes
from localhyde.tui.wording import tail
from localhyde.tui.wrapping import Span, wrap

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.search.results import Hit
    from localhyde.tui.lane import Lane

_FIRST_STRETCH = 6
_STRETCH = 12
_PROSE = {"md", "txt", "pdf", "rst", "eml", "mbox", "msg", "adoc", "tex"}
_LONG_LINE_END = re.compile(r"\n(?<=[^\n]{56}\n)(?=[^\W_]|[\"“(])(?!\d+[.)] )")


class _Line(NamedTuple):
    position: int
    text: str
    span: Span
    kind: Literal["title", "text", "gap"]


class Preview(Lines):
    @dataclass
    class Fetched(Message):
        match: Hit
        centre: int
        around: int
        passages: list[Hit]

    def __init__(self) -> None:
        super().__init__()
        self.match: Hit | None = None
        """The passage that opening and copying act on."""
        self.matches: list[Hit] = []
        self.passages: dict[int, Hit] = {}
        """An unbroken run of the document's passages, by position."""
        self._source: tuple[Index, Lane] | None = None
        self._subject: object = None
        self._shown: Hit | None = None
        self._last: int | None = None
        self._fetching = False
        self._wrapped: dict[int, list[_Line]] = {}
        self._lines: list[_Line] = []

    def read_from(self, index: Index, lane: Lane) -> None:
        self._source = index, lane

    def show(self, hit: Hit | None) -> None:
        """A renewed search that finds the same passages leaves the reader where they were."""
        subject = hit and (
            hit.passage,
            hit.marker,
            hit.cited,
            {other.passage.position for other in hit.others},
        )
        if subject == self._subject and hit and (not hit.closest or any(hit is m for m in self.matches)):
            return
        self._subject = subject
        self.matches = sorted([hit, *hit.others], key=lambda match: match.passage.position) if hit else []
        self._go_to(hit)

    def step(self, by: int) -> None:
        if self.match:
            self._go_to(self.matches[(self.matches.index(self.match) + by) % len(self.matches)])

    def _go_to(self, match: Hit | None) -> None:
        """What is on screen stays until its successor has come, so the pane never blinks."""
        self.match = match
        if match:
            self._fetch(match, _FIRST_STRETCH)

    def _fetch(self, centre: Hit, around: int) -> None:
        assert self._source and self.match
        (index, lane), match = self._source, self.match

        def job() -> None:
            try:
                passages = index.document(centre, around)
            except LocalhydeError:
                passages = []
            self.post_message(self.Fetched(match, centre.passage.position, around, passages))

        self._fetching = True
        lane.submit(job)

    def on_preview_fetched(self, fetched: Fetched) -> None:
        if fetched.match is not self.match:
            return
        self._fetching = False
        fresh = self._shown is not self.match
        anchor = None if fresh else self._anchor()
        if fresh:
            self._shown, self._last, self._wrapped = self.match, None, {}
            self.passages = {fetched.match.passage.position: fetched.match}
        found = {hit.passage.position: hit for hit in fetched.passages}
        if fetched.centre + fetched.around not in found:
            self._last = max(found | self.passages)
        self._wrapped.pop(min(self.passages), None)  # Its heading may belong to the passage before.
        self.passages = found | self.passages
        self._lay_out(anchor, more=bool(found))

    def on_resize(self) -> None:
        self._wrapped = {}
        if self._shown:
            self._lay_out(None)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.call_later(self._read_ahead)

    def _read_ahead(self) -> None:
        if self._fetching or not self.match or not self.passages or not self.size.height:
            return
        first, last = min(self.passages), max(self.passages)
        if last != self._last and self.scroll_y + self.size.height + 3 >= len(self._lines):
            self._fetch(self.passages[last], _STRETCH)
        elif first and self.scroll_y < 3:
            self._fetch(self.passages[first], _STRETCH)

    def _anchor(self) -> tuple[int, int]:
        """The passage at the top of the pane, and how many lines before its end."""
        top = min(int(self.scroll_y), len(self._lines) - 1)
        position = self._lines[top].position
        return position, sum(line.position == position for line in self._lines[top:])

    def _lay_out(self, anchor: tuple[int, int] | None, more: bool = True) -> None:
        assert self._shown
        shown, self._lines, ends = self._shown, [], {}
        for position in sorted(self.passages):
            if position not in self._wrapped:
                self._wrapped[position] = self._wrap(position)
            self._lines += self._wrapped[position]
            ends[position] = len(self._lines)
        self.virtual_size = Size(0, len(self._lines))
        if anchor:
            top = ends[anchor[0]] - anchor[1]
        else:
            lines = self._wrapped[shown.passage.position]
            own, focus = (
                len(lines),
                sum(line.kind != "gap" and line.span[1] < shown.focus[0] for line in lines),
            )
            margin = max(1, (self.size.height - own) // 3)
            top = ends[shown.passage.position] - own + max(-margin, min(focus - 2, own - self.size.height))
        self.scroll_to(y=max(top, 0), animate=False, immediate=True, force=True)
        self._label(shown)
        self.refresh()
        if more:
            self.call_later(self._read_ahead)

    def _label(self, shown: Hit) -> None:
        name = inert_line(f"{shown.path.name}, {shown.location}")
        self.border_title = Text(tail(name, self.width - 3))
        several = len(self.matches) > 1 and shown in self.matches
        self.border_subtitle = (
            f"match {self.matches.index(shown) + 1} of {len(self.matches)} · Tab" if several else ""
        )

    def _wrap(self, position: int) -> list[_Line]:
        hit, before = self.passages[position], self.passages.get(position - 1)
        block, text, width = hit.passage.block, inert(hit.text.rstrip()).replace("\t", " "), self.width - 2
        if hit.passage.type in _PROSE:  # Wrapping lines that were wrapped before would leave them ragged.
            text = _LONG_LINE_END.sub(" ", text)
        own_heading = block.heading.rpartition(" > ")[2] in text.partition("\n")[0]
        title = inert_line(" · ".join(filter(None, (block.place, "" if own_heading else block.heading))))
        earlier = before.passage.block if before else None
        news = title and (not earlier or (earlier.place, earlier.heading) != (block.place, block.heading))
        return [
            *(_Line(position, title, span, "title") for span in (wrap(title, width) if news else ())),
            *(_Line(position, text, span, "text") for span in wrap(text, width)),
            _Line(position, "", (0, 0), "gap"),
        ]

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        if y >= len(self._lines) or self._lines[y].kind == "gap" or not self._shown:
            return self.strip([], self.width)
        position, text, span, kind = self._lines[y]
        hit = self.passages[position]
        if kind == "title":
            line = [(text[slice(*span)], "name")]
        else:
            sentence = hit.cited or hit.closest
            line = strokes(text, span, [sentence], "closest") if sentence else strokes(text, span, hit.marks)
        bar = "▌ " if position == self._shown.passage.position else "  "
        return self.strip([(bar, "accent"), *line], self.width)
