"""Asking for a few lines of text."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Label, TextArea

from localhyde.inert import inert_line
from localhyde.tui.screens.dialog import Dialog, Prose
from localhyde.tui.widgets.query_box import LineInput


class Field(NamedTuple):
    label: str
    value: str = ""
    example: str = ""
    secret: bool = False
    long: bool = False


class LongInput(TextArea):
    def __init__(self, field: Field) -> None:
        text = inert_line(field.value)
        super().__init__(text, compact=True, highlight_cursor_line=False, placeholder=field.example)
        self.cursor_blink = False
        self.cursor_location = 0, len(text)

    @property
    def value(self) -> str:
        return " ".join(inert_line(self.text).split())


class Form(Dialog[list[str]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", priority=True)]
    AUTO_FOCUS = "LineInput, LongInput"
    HINT = "Enter accepts · Tab moves on · Esc cancels"

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        text: str = "",
        *,
        mistake: Callable[[list[str]], str | None] = lambda values: None,
        complaint: str = "",
    ) -> None:
        super().__init__(title, text)
        self._fields, self._mistake = fields, mistake
        self.complaint = Prose(complaint, "complaint")
        self.inputs: list[LineInput | LongInput] = []

    def body(self) -> Iterable[Widget]:
        width = max(len(field.label) for field in self._fields)
        self.inputs = [
            LongInput(field) if field.long else LineInput(field.value, field.example, field.secret)
            for field in self._fields
        ]
        rows = (
            Horizontal(Label(field.label.ljust(width)), box, classes="field")
            for field, box in zip(self._fields, self.inputs, strict=True)
        )
        return [VerticalScroll(*rows, can_focus=False), self.complaint]

    def action_submit(self) -> None:
        self.call_after_refresh(self._submit)  # Letters that came in one burst with Enter are still queued.

    def _submit(self) -> None:
        values = [box.value for box in self.inputs]
        unfilled = [
            box for box in self.inputs if isinstance(box, LineInput) and box.password and not box.value
        ]
        if unfilled:
            unfilled[0].focus()
        elif mistake := self._mistake(values):
            self.complaint.say(mistake)
        else:
            self.answer(values)
