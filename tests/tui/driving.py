"""The real app under Textual's pilot. Every wait is for a state, never for a time."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events

import localhyde
from localhyde.settings import Settings
from localhyde.tui.app import LocalhydeApp

SMALL, LARGE = (80, 24), (200, 50)
_PATIENCE_SECONDS = 120


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.main = pilot.app.main
        self.panes = self.main.panes

    @property
    def names(self):
        return [hit.passage.relative for hit in self.panes.hit_list.hits]

    @property
    def selected(self):
        return self.panes.hit_list.selected.passage.relative

    @property
    def screen(self):
        rows = self.app.screen._compositor.render_strips()
        if self.app.screen is not self.main:  # A dialog's own rows leave out what shows around it.
            rows = [row for row in rows if row.text.strip()]
        return "".join(f"{row.text.rstrip()}\n" for row in rows)

    async def until(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            assert not self.app.crash, repr(self.app.crash)
            if condition():
                return
            await asyncio.sleep(0.03)
        raise AssertionError(f"It never came to that. The screen:\n{self.screen}")

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def settle(self):
        """Twice over, since one answer can lead to the next request."""
        for _ in range(2):
            await self.pilot.pause(0)
            await self.until(lambda: self.main.settled)
        await self.pilot.pause(0)

    async def press(self, *keys):
        """Letters go in one burst, since the pilot waits for an idle processor after each key."""
        for key in keys:
            if len(key) == 1:
                self.app.post_message(events.Key(key, key))
            else:
                await self.pilot.pause(0)
                await self.pilot.press(key)
        await self.pilot.pause(0)

    async def search(self, text):
        await self.press("ctrl+u", *text)
        await self.settle()

    async def indexed(self):
        def done():
            state = self.main.status.state
            return state and not state.progress and state.coverage.complete and self.main.top.encoder

        await self.until(done)
        await self.settle()


@asynccontextmanager
async def started(folder, size=SMALL, **settings):
    app = LocalhydeApp(folder, Settings(**settings))
    async with app.run_test(size=size, notifications=True) as pilot:
        yield User(pilot)


@asynccontextmanager
async def searching(folder, size=SMALL, **settings):
    """With the folder's index built and open."""
    with localhyde.open(folder, allow_plain=True) as index:
        index.update()
    async with started(folder, size, **settings) as user:
        await user.indexed()
        yield user
