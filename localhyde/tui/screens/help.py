"""Keys, query syntax and what protects the folder."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from localhyde.tui.keys import COMMANDS, MOVES, key_name
from localhyde.tui.screens.dialog import Dialog, Prose

_SYNTAX = {
    '"a phrase"': "These words, in this order",
    "-word": "No document that has this word",
    "type:pdf,md": "Only these types. -type: leaves them out",
    "path:legal": "Only paths with this part or glob. -path: likewise",
    "after:2024-06": "Also before:2025 and date:2023..2024",
}


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1,q,enter", "cancel")]
    HINT = "↑ ↓ scroll · Esc closes"

    def __init__(self, facts: dict[str, str]) -> None:
        super().__init__("Help")
        self._facts = facts

    def body(self) -> Iterable[Widget]:
        keys = {key_name(command.key): command.meaning for command in (*MOVES, *COMMANDS)}
        parts = []
        for title, rows in (("Keys", keys), ("In a query", _SYNTAX), ("In force", self._facts)):
            table = "\n".join(f"`{name:<14}` {meaning}" for name, meaning in rows.items())
            parts += [Prose(title, "heading"), Prose(table, "lead")]
        return [VerticalScroll(*parts)]
