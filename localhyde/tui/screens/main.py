"""The search screen's way to an open index: at the start, and whenever the user picks another folder."""

from __future__ import annotations

import asyncio
from asyncio import to_thread
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from textual import work

from localhyde.errors import LocalhydeError
from localhyde.tui.screens.commands import CommandedScreen
from localhyde.tui.widgets.guidance import LOCKED, NEW_FOLDER, NO_FOLDER, Advice, unusable

if TYPE_CHECKING:
    from localhyde.api.index import Index
    from localhyde.settings import Settings
    from localhyde.tui.background import Background

Reply = Literal["go on", "encrypt"]


class MainScreen(CommandedScreen):
    def __init__(self, folder: Path | None, settings: Settings) -> None:
        super().__init__(settings)
        self.backgrounds: list[Background] = []
        """All that were started, for the app to close."""
        self._named = folder
        self._offer: asyncio.Future[Reply] | None = None

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "encrypt":
            return not self.background and self.panes.guidance.advice == NEW_FOLDER
        return super().check_action(action, parameters)

    def on_input_changed(self, _: object) -> None:
        if self.panes.guidance.advice == NEW_FOLDER:
            self._reply("go on")

    def on_input_submitted(self) -> None:
        self.action_refine()

    def action_refine(self) -> None:
        self._reply("go on")
        super().action_refine()

    def action_encrypt(self) -> None:
        self._reply("encrypt")

    @work
    async def action_folder(self) -> None:
        from localhyde.tui.opening import pick_folder

        if folder := await pick_folder(self.app, self.top.folder or Path.cwd()):
            self._open(folder)

    @work
    async def _begin(self) -> None:
        from localhyde.confinement.network import ban_status
        from localhyde.tui.opening import has_index

        self.top.banned = ban_status().enforced
        self.top.network = "network banned" if self.top.banned else "network not banned"
        known = self._named is not None or await to_thread(has_index, Path.cwd())
        if known:
            self._open(self._named or Path.cwd())
        else:
            self.panes.advise(NO_FOLDER)
            self.action_folder()

    @work(exclusive=True, group="opening")
    async def _open(self, folder: Path) -> None:
        if leaving := self.background:
            self.attach(None)
            self.box.clear()
            leaving.stop()
        self.top.folder, self.top.encrypted = (folder := folder.expanduser().resolve()), False
        self.panes.advise(("", ""))
        try:
            if leaving:
                await to_thread(leaving.close, 2)
            index = await self._opened(folder)
            background = await to_thread(self._start, index)
        except (LocalhydeError, OSError) as error:
            self.panes.advise(unusable(str(error)))
            return
        self.attach(background)
        self.top.encrypted = index.encrypted
        background.start()

    def _start(self, index: Index) -> Background:
        from localhyde.tui.background import Background

        self.backgrounds.append(Background(index, self._settings, self.post_message))
        return self.backgrounds[-1]

    async def _opened(self, folder: Path) -> Index:
        """Cancelling a dialog leads back to the offer that it came from."""
        from localhyde.tui import opening

        while await to_thread(opening.has_index, folder):
            if index := await opening.open_index(self.app, folder):
                return index
            await self._offered(LOCKED)
        while True:
            encrypt = await self._offered(NEW_FOLDER) == "encrypt"
            if await opening.may_index(self.app, folder) and (
                index := await opening.open_index(self.app, folder, encrypt)
            ):
                return index

    async def _offered(self, advice: Advice) -> Reply:
        """Not a dialog, so that the query box is ready from the first moment."""
        self.panes.advise(advice)
        self._offer = asyncio.get_running_loop().create_future()
        return await self._offer

    def _reply(self, reply: Reply) -> None:
        if self._offer and not self._offer.done():
            self._offer.set_result(reply)
