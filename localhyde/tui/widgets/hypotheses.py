"""What the writer invents, labelled so that nobody takes it for a hit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from localhyde.inert import inert_line
from localhyde.tui.widgets.ink import Inked
from localhyde.tui.wording import tail

if TYPE_CHECKING:
    from localhyde.search.results import Results


class HypothesisPane(Inked):
    """One line for each, so that the hits above do not shift while they grow."""

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Hypotheses: invented text, not from your files"
        self.texts: list[str] = []
        self.remark = ""
        self.writing = False
        self.display = False

    def begin(self, given: tuple[str, ...]) -> None:
        self._set(list(given), "Working…", writing=True, subtitle="Esc stops")

    def show(self, results: Results) -> None:
        if results.stage != "final":
            if any(results.hypotheses):
                self._set(results.hypotheses, "", writing=True, subtitle="Esc stops")
            return
        remark = " ".join(line for line in results.explanation if line.startswith("The writer did not"))
        if results.hypotheses or remark:
            subtitle = "F2 edits them" if results.hypotheses else "Enter runs it anyway · F2 takes your own"
            self._set(results.hypotheses, remark, writing=False, subtitle=subtitle)
        else:
            self.clear()

    def stop(self) -> None:
        self._set(self.texts, "Stopped.", writing=False, subtitle="stopped, and not used · F2 edits them")

    def clear(self) -> None:
        self.texts, self.writing, self.display = [], False, False

    def _set(self, texts: list[str], remark: str, writing: bool, subtitle: str) -> None:
        resized = len(texts) != len(self.texts) or not texts
        self.texts, self.remark, self.writing = texts, remark, writing
        self.border_subtitle, self.display = subtitle, True
        self.refresh(layout=resized)

    def render(self) -> Text:
        if not self.texts:
            return Text.assemble((inert_line(self.remark), self.ink("faint")))
        lines = []
        for number, text in enumerate(map(inert_line, self.texts), 1):
            label, width = f"H{number} ", max(self.size.width, 20)
            shown = tail(text, width - len(label)) if self.writing else text
            line = Text.assemble((label, self.ink("faint")), (shown, self.ink("invented")))
            line.truncate(width, overflow="ellipsis")
            lines.append(line)
        return Text("\n").join(lines)
