"""One open index, and all the threads that use it."""

import time
from collections.abc import Callable

from textual.message import Message

from localhyde.api.index import Index
from localhyde.settings import Settings
from localhyde.tui.lane import Lane
from localhyde.tui.messages import Crashed
from localhyde.tui.searching import Searching
from localhyde.tui.upkeep import Upkeep


class Background:
    def __init__(self, index: Index, settings: Settings, post: Callable[[Message], object]) -> None:
        self.index = index
        self._listener = post
        self._lanes: list[Lane] = []
        self._stopped = False
        self.upkeep = Upkeep(index, self._post)
        self.searching = Searching(index, settings.search, self._post, self.lane)
        self.learning = self.lane("learning")
        self._indexing = Lane("indexing", self._failed)

    def start(self) -> None:
        self.searching.start()
        self._indexing.submit(self.upkeep.run)

    @property
    def idle(self) -> bool:
        """Nothing runs, save perhaps the indexing."""
        return all(lane.idle for lane in self._lanes)

    def lane(self, name: str) -> Lane:
        self._lanes.append(Lane(name, self._failed))
        return self._lanes[-1]

    def stop(self) -> None:
        self._stopped = True
        self.upkeep.stop()
        self.searching.ask(None)
        for lane in (*self._lanes, self._indexing):
            lane.close()

    def close(self, seconds: float) -> bool:
        """Whether every thread ended in time. If not, the index stays open under them."""
        self.stop()
        deadline = time.monotonic() + seconds
        ended = all(lane.join(deadline - time.monotonic()) for lane in (*self._lanes, self._indexing))
        if ended:
            self.index.close()
        return ended

    def _post(self, message: Message) -> None:
        if not self._stopped:
            self._listener(message)

    def _failed(self, error: Exception) -> None:
        self._post(Crashed(error))
