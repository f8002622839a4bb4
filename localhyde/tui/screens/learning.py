"""Learning from the user's marks: comparing the modes on them, tuning to them, and undoing that."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from textual.app import App
from textual.widget import Widget

from localhyde.api.index import Index
from localhyde.errors import LocalhydeError
from localhyde.progress import Pace, Progress, Reporter
from localhyde.tui.background import Background
from localhyde.tui.screens.choice import Choice, Option
from localhyde.tui.screens.dialog import Dialog, Prose
from localhyde.tui.wording import time_left

Job = Callable[[Index, Reporter], list[str]]


def _compare(index: Index, report: Reporter) -> list[str]:
    compared = index.evaluate(report=report)
    return [*compared.table(brief=True), "", compared.verdict]


def _tune(index: Index, report: Reporter) -> list[str]:
    return index.tune(report).lines()


def _undo(index: Index, report: Reporter) -> list[str]:
    return [
        "The last tuning is undone. Your marks stay." if index.untune() else "There is no tuning to undo."
    ]


_JOBS: dict[str, tuple[Job, str]] = {
    "Compare": (_compare, "Measure each mode, to see whether HyDE helps here"),
    "Tune": (_tune, "Fit the ranking to your marks, and keep it if it wins"),
    "Undo": (_undo, "Go back to the ranking before the last tuning"),
}


class _Stopped(Exception):
    pass


class Learning(Dialog[None]):
    """Shows a job's progress and then its outcome. Closing it stops the job."""

    def __init__(self, title: str, background: Background) -> None:
        super().__init__(title)
        self._background, self._job = background, _JOBS[title][0]
        self._outcome, self._latest = Prose("Working…", "lead"), "Working…"
        self._dismissed, self._pace = threading.Event(), Pace()

    def body(self) -> Iterable[Widget]:
        return [self._outcome]

    def on_mount(self) -> None:
        self._background.learning.submit(self._work)
        self.set_interval(0.2, self._show)

    def _show(self) -> None:
        if self._latest != self._outcome.text:
            self._outcome.say(self._latest)

    def on_unmount(self) -> None:
        self._dismissed.set()

    def _work(self) -> None:
        try:
            self._latest = "\n".join(self._job(self._background.index, self._report))
        except LocalhydeError as error:
            self._latest = str(error)
        except _Stopped:
            pass

    def _report(self, now: Progress) -> None:
        if self._dismissed.is_set():
            raise _Stopped
        left = self._pace.seconds_left(now)
        self._latest = f"{now.step}: {now.done} of {now.total}" + (f", {time_left(left)}" if left else "")


async def learn(app: App[Any], background: Background, marks: int) -> None:
    options = [Option(name, name, meaning) for name, (_, meaning) in _JOBS.items()]
    text = f"Marks so far: {marks:,}. `F8` marks a hit as relevant to the query, and `F9` as not."
    if chosen := await app.push_screen_wait(Choice("Learn from your marks", options, text)):
        await app.push_screen_wait(Learning(chosen, background))
