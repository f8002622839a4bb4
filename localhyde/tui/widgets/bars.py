"""The one-line bars: what is searched and how, the state of the index, and the keys."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual.reactive import reactive

from localhyde.inert import inert_line
from localhyde.tui.keys import COMMANDS, key_name
from localhyde.tui.widgets.ink import Inked
from localhyde.tui.wording import folder_name, tail, time_left

if TYPE_CHECKING:
    from localhyde.tui.messages import Progressed

_BAR = 20


class _Bar(Inked):
    ALLOW_SELECT = False

    def clickable(self, text: str, action: str, style: Style | None = None) -> Text:
        target = action if "." in action else f"screen.{action}"
        return Text.assemble((text, Style(meta={"@click": target}) + style))

    def spread(self, left: Text, right: Text) -> Text:
        left.truncate(max(1, self.size.width - right.cell_len - 1), overflow="ellipsis", pad=True)
        return Text.assemble(left, " ", right, no_wrap=True)

    def on_mount(self) -> None:
        self.auto_links = False


class TopBar(_Bar):
    folder: reactive[Path | None] = reactive(None)
    mode = reactive("")
    style = reactive("")
    encoder = reactive("")
    network = reactive("")
    banned = reactive(True)
    encrypted = reactive(False)

    def render(self) -> Text:
        faint, roomy = self.ink("faint"), self.size.width >= 120
        style = self.style if self.style.isascii() and " " not in self.style else "own style"
        parts = [
            self.clickable("mode " * roomy + self.mode, "mode"),
            self.clickable("style " * roomy + inert_line(style), "style") if roomy and style else Text(),
            Text("encoder " * (roomy and bool(self.encoder)) + inert_line(self.encoder)),
            Text("encrypted" * self.encrypted),
            self.clickable(self.network, "help", self.ink("up" if self.banned else "warning")),
        ]
        right = Text.assemble((" · ", faint)).join(part for part in parts if part)
        name = "localhyde  " * (self.size.width - right.cell_len >= 34)
        place = folder_name(self.folder) if self.folder else ""
        place = tail(place, self.size.width - right.cell_len - len(name) - 2)
        return self.spread(Text.assemble((name, self.ink("accent")), self.clickable(place, "folder")), right)


class StatusBar(_Bar):
    state: reactive[Progressed | None] = reactive(None)

    def render(self) -> Text:
        if not self.state:
            return Text()
        coverage, faint = self.state.coverage, self.ink("faint")
        files = len({entry.path for entry in coverage.unsearched})
        right = Text.assemble(
            self.clickable(f"{files:,} unsearched", "unsearched", self.ink("warning") if files else faint),
            (" (F3)" * bool(files) + f" · {coverage.ignored:,} ignored", faint),
        )
        return self.spread(self._left(self.state, self.size.width - right.cell_len - 2), right)

    def _left(self, state: Progressed, room: int) -> Text:
        progress, coverage = state.progress, state.coverage
        if not progress:
            ending = "up to date" if coverage.complete and not state.problem else "not up to date"
            count = f"{coverage.passages:,} passage{'s' * (coverage.passages != 1)}"
            return Text.assemble((f"{count}, {ending}", self.ink("faint")))
        if not progress.total:
            return Text(f"{progress.step}…")
        count = f" {progress.done:,}/{progress.total:,}"
        count += "" if state.seconds_left is None else f", {time_left(state.seconds_left)}"
        length = max(0, min(_BAR, room - len(progress.step + count) - 1))
        done = length * progress.done // progress.total
        bar = ("━" * done, self.ink("accent")), ("─" * (length - done), self.ink("faint"))
        return Text.assemble(progress.step, " " * bool(length), *bar, count)


class KeyBar(_Bar):
    """Shows as many keys as fit. Textual's footer would cut off the last, which are help and quit."""

    def render(self) -> Text:
        keys = [
            self.clickable(key_name(command.key).replace("Ctrl-", "^"), command.action, self.ink("accent"))
            + self.clickable(f" {command.label}", command.action)
            for command in COMMANDS
            if command.label
        ]
        gap, right = Text("  "), keys[-2:]
        left = keys[:-2]
        while left and gap.join([*left, *right]).cell_len > self.size.width:
            left.pop()
        return self.spread(gap.join(left), gap.join(right))
