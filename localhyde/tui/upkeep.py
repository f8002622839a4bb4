"""Keeping the index equal to its folder, behind the screen."""

import threading
import time
from collections.abc import Callable

from textual.message import Message

from localhyde.api.index import WAITING_FOR_FOLDER, WAITING_FOR_TURN, Index
from localhyde.errors import LocalhydeError
from localhyde.indexing.update import Update
from localhyde.progress import Pace, Progress
from localhyde.tui.messages import Progressed

_REPORT_SECONDS = 0.5
_RETRY_SECONDS = 10
_TYPING_SECONDS = 0.6
_OBSTACLES = {
    WAITING_FOR_TURN: "Another localhyde is updating this index. Search goes on meanwhile.",
    WAITING_FOR_FOLDER: "The folder is absent. Its index is kept and can be searched. Reconnect its drive.",
}


class _Stopped(Exception):
    pass


class Upkeep:
    def __init__(self, index: Index, post: Callable[[Message], object]) -> None:
        self._index, self._post = index, post
        self._stop = threading.Event()
        self._resume_at = self._report_at = 0.0
        self._pace = Pace()
        self._coverage = index.coverage()

    def give_way(self) -> None:
        """Pause for a moment, since the user is waiting for the same cores."""
        self._resume_at = time.monotonic() + _TYPING_SECONDS

    def stop(self) -> None:
        self._stop.set()

    def run(self) -> None:
        self._post(Progressed(self._coverage, Progress("Looking for changes")))
        while not self._stop.is_set():
            try:
                for update in self._index.watch(self._stop, self._report):
                    self._finished(update)
            except _Stopped:
                return
            except LocalhydeError as error:
                self._tell(problem=str(error))
                self._stop.wait(_RETRY_SECONDS)

    def _report(self, progress: Progress) -> None:
        while (pause := self._resume_at - time.monotonic()) > 0 and not self._stop.wait(pause):
            pass
        if self._stop.is_set():
            raise _Stopped
        if progress in _OBSTACLES:
            self._tell(problem=_OBSTACLES[progress])
            return
        if progress.step == "Looking for changes":  # It recurs all day, and would only flicker.
            return
        now = time.monotonic()
        if self._pace.is_new(progress) or now >= self._report_at:
            self._report_at = now + _REPORT_SECONDS
            self._tell(progress, self._pace.seconds_left(progress))

    def _finished(self, update: Update) -> None:
        edited = bool(update.read or update.removed)
        if not (update.embedded and self._index.coverage().waiting):
            self._pace = Pace()
            self._tell(edited=edited)
        elif edited:  # The next slice of embedding follows at once, so the bar stays.
            self._tell(Progress("Embedding"), edited=True)

    def _tell(
        self,
        progress: Progress | None = None,
        left: float | None = None,
        problem: str = "",
        edited: bool = False,
    ) -> None:
        before = self._coverage
        try:
            now = self._coverage = self._index.coverage()
        except LocalhydeError as error:
            now, problem = before, str(error)
        # New vectors count once they are all there: hits that shuffle every second cannot be read.
        changed = edited or now.passages != before.passages or (before.waiting > 0 and now.waiting == 0)
        self._post(Progressed(now, progress, left, problem, changed))
