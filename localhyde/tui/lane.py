"""A thread for work of which only the latest request matters."""

import threading
from collections.abc import Callable

Job = Callable[[], object]


class Lane:
    """Runs one job at a time. A new job replaces the one that waits, so fast typing builds no queue."""

    def __init__(self, name: str, failed: Callable[[Exception], object]) -> None:
        self._failed = failed
        self._changed = threading.Condition()
        self._waiting: Job | None = None
        self._running = self._closed = False
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        with self._changed:
            return not (self._waiting or self._running)

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting = job
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def join(self, seconds: float) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _serve(self) -> None:
        while job := self._next():
            try:
                job()
            except Exception as error:
                self._failed(error)

    def _next(self) -> Job | None:
        with self._changed:
            self._running = False
            self._changed.wait_for(lambda: self._waiting or self._closed)
            job, self._waiting = None if self._closed else self._waiting, None
            self._running = job is not None
            return job
