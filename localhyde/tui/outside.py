"""Taking a hit out of the UI: to an editor, a viewer or the clipboard."""

from __future__ import annotations

import os
import shutil
import signal
import tempfile
from asyncio import to_thread
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App

from localhyde.confinement.launcher import launch
from localhyde.errors import InputError, LocalhydeError
from localhyde.inert import inert_line
from localhyde.settings import Settings
from localhyde.tui import programs
from localhyde.tui.screens.choice import confirmed
from localhyde.tui.wording import cited

if TYPE_CHECKING:
    from localhyde.search.results import Hit


class Outside:
    def __init__(self, app: App[Any], settings: Settings) -> None:
        self._app, self._settings = app, settings
        self.private: Path | None = None
        """The owner-only folder for whatever must be a file. It exists only once it is needed."""

    def clear(self) -> None:
        if self.private:
            shutil.rmtree(self.private, ignore_errors=True)

    async def open(self, hit: Hit) -> None:
        try:
            if path := await self._extracted(hit) if hit.passage.member else hit.path:
                await self._show(path, hit)
        except LocalhydeError as error:
            self._tell(str(error), failed=True)
        except (OSError, ValueError) as error:
            self._tell(f"Cannot open {hit.path.name}: {error}", failed=True)

    async def copy(self, hit: Hit) -> None:
        """Through the terminal, which works over SSH, and the desktop, since not every terminal can."""
        self._app.copy_to_clipboard(cited(hit))
        if programs.clipboard_command(Path()):
            with suppress(LocalhydeError, OSError):
                source = self._kept("passage.txt", cited(hit).encode())
                try:
                    await to_thread(launch, programs.clipboard_command(source) or [], wait=True)
                finally:
                    source.unlink()
        self._tell(f"Copied the passage from {hit.path.name}, {hit.location}.")

    async def _extracted(self, hit: Hit) -> Path | None:
        text = (
            f"{hit.passage.member} lies inside {hit.path.name}. A copy goes to a folder that only you can "
            "read, and is deleted when you quit."
        )
        if not await confirmed(self._app, "Extract it?", text, "Extract and open"):
            return None
        from localhyde.documents.members import extract

        return self._kept(*await to_thread(extract, hit.path, hit.passage.member))

    async def _show(self, path: Path, hit: Hit) -> None:
        kind = await to_thread(programs.kind_of, path)
        if kind == "text":
            self._edit(path, hit.line)
            return
        command = programs.viewer_command(self._settings.viewer, path, hit.page)
        if not command:
            raise InputError("No desktop viewer is at hand. Set viewer under [ui] in the settings file.")
        text = f"{path.name} is not of a known document type. The program that opens it might run it."
        if kind == "document" or await confirmed(self._app, "Open it?", text, "Open"):
            await to_thread(launch, command, wait=False)
            self._tell(f"Opened {path.name}. The passage is at {hit.location}.")

    def _edit(self, path: Path, line: int | None) -> None:
        command = programs.editor_command(self._settings.editor, path, line)
        if not command:
            raise InputError("No editor was found. Set $EDITOR.")
        failure = None
        handler = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is meant for the editor.
        with nullcontext() if self._app.is_headless else self._app.suspend():
            try:
                launch(command, wait=True)
            except (LocalhydeError, OSError) as error:  # Textual would not take the terminal back.
                failure = error
        signal.signal(signal.SIGINT, handler)
        if failure:
            raise failure

    def _kept(self, name: str, content: bytes) -> Path:
        if not self.private:
            in_memory = os.environ.get("XDG_RUNTIME_DIR", "")
            parent = in_memory if os.access(in_memory, os.W_OK) else None
            self.private = Path(tempfile.mkdtemp(prefix="localhyde-", dir=parent))
        path = Path(tempfile.mkdtemp(dir=self.private)) / name
        path.touch(0o600)
        path.write_bytes(content)
        return path

    def _tell(self, text: str, failed: bool = False) -> None:
        self._app.notify(inert_line(text), severity="error" if failed else "information", markup=False)
