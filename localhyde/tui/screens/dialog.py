"""The frame that every dialog has."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from localhyde.inert import inert_line
from localhyde.tui.widgets.ink import Inked

T = TypeVar("T")


class Prose(Inked):
    """Text with keys and commands between backticks."""

    def __init__(self, text: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.say(text)

    def say(self, text: str) -> None:
        self.text, self.display = text, bool(text)
        self.refresh(layout=True)

    def render(self) -> Text:
        return self.coded(self.text)


class Dialog(ModalScreen[T | None]):
    """Answers None when it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", priority=True)]
    HINT = "Esc closes"

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__()
        self.heading, self.text = title, text

    def body(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        frame = Vertical(Prose(self.text, "lead"), *self.body(), classes="frame")
        frame.border_title, frame.border_subtitle = Text(inert_line(self.heading)), self.HINT
        yield frame

    def answer(self, value: T | None) -> None:
        if self.is_active:  # A second key may have been on its way when the first closed the dialog.
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.answer(None)
