"""The application: themes, the command palette, and ending cleanly."""

import asyncio
import os
import signal
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.worker import WorkerFailed

from localhyde.settings import Settings
from localhyde.tui.keys import COMMANDS, key_name
from localhyde.tui.messages import Crashed
from localhyde.tui.screens.main import MainScreen
from localhyde.tui.themes import DARK, LIGHT

_PARTING_SECONDS = 1.5


class LocalhydeApp(App[None]):
    TITLE = "localhyde"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]

    def __init__(self, folder: Path | None, settings: Settings) -> None:
        # Without `ansi_color`, Textual turns the terminal's own colours into black on black for NO_COLOR.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.main = MainScreen(folder, settings)
        self.crash: BaseException | None = None
        self.ended_quietly = True
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        plain = settings.theme == "terminal" or self.no_color
        self.theme = "ansi-dark" if plain else settings.theme

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        # A closed terminal must still clear the extracted files.
        with suppress(AttributeError, NotImplementedError, RuntimeError):
            for ending in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(ending, self.exit)

    def on_unmount(self) -> None:
        self.ended_quietly = all([each.close(_PARTING_SECONDS) for each in self.main.backgrounds])  # noqa: C419

    def action_toggle_dark(self) -> None:
        if not self.no_color:
            self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Without Textual's own, one of which would save a picture of the documents to disk."""
        for command in COMMANDS if screen is self.main else ():
            if command.action != "app.command_palette" and self.main.check_action(command.action, ()):
                yield SystemCommand(
                    command.meaning, key_name(command.key), partial(self.main.run_action, command.action)
                )

    def on_crashed(self, crashed: Crashed) -> None:
        raise crashed.error

    def _fatal_error(self) -> None:
        """Textual's report prints local variables, which hold documents. The caller reports `crash`."""
        error = self._exception
        self.crash = error.error if isinstance(error, WorkerFailed) else error
        self._close_messages_no_wait()
