"""The answer to a question. Each citation is the number of a hit, and a click on it goes there."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual.message import Message

from localhyde.inert import inert_line
from localhyde.tui.widgets.ink import Inked

if TYPE_CHECKING:
    from localhyde.answering.answers import Answer


class AnswerPane(Inked):
    @dataclass
    class Cited(Message):
        place: int

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Answer"
        self.answer: Answer | None = None
        self.display = self.auto_links = False

    @property
    def working(self) -> bool:
        return self.answer is not None and self.answer.stage != "final"

    def show(self, answer: Answer | None) -> None:
        if answer != self.answer:
            self.answer, self.display = answer, answer is not None
            cited = "↑ ↓ or a click goes to a source · " * bool(answer and answer.claims)
            self.border_subtitle = "Esc stops" if self.working else f"{cited}Esc goes back"
            self.refresh(layout=True)

    def action_cite(self, place: int) -> None:
        self.post_message(self.Cited(place))

    def render(self) -> Text:
        if not (answer := self.answer):
            return Text()
        lines = [
            Text.assemble(
                inert_line(claim.shown),
                " ",
                (f"[{place + 1}]", self.ink("accent") + Style(meta={"@click": f"cite({place})"})),
            )
            for place, claim in enumerate(answer.claims)
        ]
        lines += [Text(inert_line(gap), self.ink("warning")) for gap in answer.gaps]
        if answer.draft:
            draft = inert_line(answer.draft), self.ink("invented")
            lines.append(Text.assemble(("Unchecked: ", self.ink("faint")), draft))
        elif self.working:
            lines.append(Text(f"{answer.stage.capitalize()}…", self.ink("faint")))
        return Text("\n").join(lines)
