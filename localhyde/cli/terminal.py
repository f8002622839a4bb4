"""Messages, questions and progress, all on standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from localhyde.inert import inert
from localhyde.progress import Pace, Progress, Reporter

_QUIET_SECONDS = 2
_LINE_SECONDS = 15


def tell(message: str) -> None:
    click.echo(inert(message), file=sys.stderr)


def print_json(data: Any) -> None:
    click.echo(json.dumps(data))


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def progress(*, bar: bool = True) -> Iterator[Reporter]:
    """A bar with the time left on a terminal, and a line now and then elsewhere."""
    if not (bar and sys.stderr.isatty()):
        yield _Lines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as display:

        def report(now: Progress) -> None:
            if not display.tasks or display.tasks[0].description != now.step:
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(now.step, total=now.total, completed=now.done, count="")
            count = f"{now.done:,}/{now.total:,}" if now.total else ""
            display.update(display.task_ids[0], completed=now.done, total=now.total, count=count)

        yield report


class _Lines:
    def __init__(self) -> None:
        self._next = time.monotonic() + _QUIET_SECONDS
        self._pace = Pace()

    def __call__(self, now: Progress) -> None:
        clock, seconds = time.monotonic(), self._pace.seconds_left(now)
        if clock >= self._next and seconds is not None:
            left = round(seconds)
            tell(f"{now.step}: {now.done:,} of {now.total:,}, about {left // 60}:{left % 60:02} left")
            self._next = clock + _LINE_SECONDS
