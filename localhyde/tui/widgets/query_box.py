"""The query box, which keeps the focus."""

from textual import events
from textual.widgets import Input

from localhyde.inert import inert_line


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "", password: bool = False) -> None:
        super().__init__(inert_line(value), placeholder, password=password, select_on_focus=False)
        self.cursor_blink = False  # A blink is a repaint twice a second, all day, also over SSH.

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(text if self.password else inert_line(text), start, end)

    def put(self, text: str) -> None:
        self.value = inert_line(text)
        self.cursor_position = len(self.value)

    async def on_key(self, event: events.Key) -> None:
        """Textual runs bindings later than it inserts letters, which reorders keys that arrive together."""
        active = None if event.is_printable else self.screen.active_bindings.get(event.key)
        if active and active.node is self and await self.app.run_action(active.binding.action, self):
            event.stop()


class QueryBox(LineInput):
    def __init__(self) -> None:
        super().__init__(placeholder="Type some words, or ask a question")

    def _on_paste(self, event: events.Paste) -> None:
        """A pasted paragraph is one query. Textual would keep only its first line."""
        self.replace(" ".join(event.text.splitlines()), *self.selection)
        event.prevent_default().stop()
