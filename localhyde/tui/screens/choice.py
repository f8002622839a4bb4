"""Choosing one thing from a list, which typing can narrow."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList

from localhyde.inert import inert_line
from localhyde.tui.screens.dialog import Dialog
from localhyde.tui.widgets.query_box import LineInput

T = TypeVar("T")
_MOST_SHOWN = 500


class Option(NamedTuple, Generic[T]):
    value: T
    label: str
    detail: str = ""


class Choice(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"list('{action}')", priority=True)
        for key, action in (
            ("up", "cursor_up"),
            ("down", "cursor_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]
    HINT = "Enter chooses · Esc cancels"

    def __init__(
        self,
        title: str,
        options: Sequence[Option[T]],
        text: str = "",
        *,
        current: T | None = None,
        narrowing: bool = False,
    ) -> None:
        super().__init__(title, text)
        self.options, self.shown, self._current = options, options, current
        self.list = OptionList()
        self.input = LineInput(placeholder="Type to narrow the list") if narrowing else None
        self.list.can_focus = not narrowing

    def body(self) -> Iterable[Widget]:
        return [self.input, self.list] if self.input else [self.list]

    def on_mount(self) -> None:
        self.offer(self.options)

    def offer(self, options: Sequence[Option[T]]) -> None:
        self.shown = options[:_MOST_SHOWN]
        rows = list(map(self.row, self.shown))
        if len(options) > _MOST_SHOWN:
            rows.append(Content.styled(f"and {len(options) - _MOST_SHOWN:,} more: type to narrow", "italic"))
        self.list.set_options(rows)
        values = [option.value for option in self.shown]
        if values:
            self.list.highlighted = values.index(self._current) if self._current in values else 0

    def row(self, option: Option[T]) -> Content:
        width = min(20, max(len(each.label) for each in self.shown)) + 2 if option.detail else 0
        label = f"{inert_line(option.label)}  ".ljust(width)
        return Content.assemble(label, (inert_line(option.detail), "dim"))

    def narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        self.offer(
            [o for o in self.options if all(word in f"{o.label} {o.detail}".casefold() for word in words)]
        )

    def chosen(self, value: T) -> None:
        self.answer(value)

    async def action_list(self, action: str) -> None:
        await self.list.run_action(action)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.narrow(event.value)

    def on_input_submitted(self) -> None:
        self.on_option_list_option_selected()

    def on_option_list_option_selected(self) -> None:
        if (place := self.list.highlighted) is not None and place < len(self.shown):
            self.chosen(self.shown[place].value)


async def confirmed(app: App[Any], title: str, text: str, yes: str) -> bool:
    """It starts on Cancel, so a stray Enter agrees to nothing."""
    choice = Choice(title, [Option(False, "Cancel"), Option(True, yes)], text)
    answer = await app.push_screen_wait(choice)
    return bool(answer)
