"""Reads files in worker processes, so that no file can hang, crash or exhaust the caller.

A few small workers take ordinary files. A file that is big, needs OCR or fails in a small worker goes to
the one large worker, so the memory in use does not grow with the number of cores.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from localhyde.cores import usable_cores
from localhyde.documents.limits import LIMITS, MB, Limits
from localhyde.documents.model import Reading

_MOST_SMALL_WORKERS = 3
_SMALL_MEMORY = 200 * MB
_LARGE_FILE = 16 * MB
_FILES_AHEAD = 32
_BYTES_AHEAD = 32 * MB
_MOST_SKIPPED_MEMBERS = 3
_STALLED = 1

_START = "import sys; sys.path.append(sys.argv[1]); from localhyde.documents.worker import main; main()"

_Jobs = SimpleQueue[Path | None]
_Results = SimpleQueue[tuple[Path, Reading | BaseException | None]]


def read_files(paths: Sequence[Path], limits: Limits = LIMITS) -> Generator[tuple[Path, Reading], None, None]:
    """Read each file once, roughly in the given order. Closing the generator kills the workers."""
    small_jobs, large_jobs, results = _Jobs(), _Jobs(), _Results()
    count = min(usable_cores(), _MOST_SMALL_WORKERS, len(paths))
    workers = [_Worker(small_jobs, results, limits, is_large=False) for _ in range(count)]
    workers.append(_Worker(large_jobs, results, limits, is_large=True))
    waiting = deque(dict.fromkeys(paths))
    ahead: dict[Path, int] = {}
    try:
        while waiting or ahead:
            while waiting and len(ahead) < _FILES_AHEAD:
                size = _size(waiting[0])
                if ahead and sum(ahead.values()) + size > _BYTES_AHEAD:
                    break
                ahead[waiting[0]] = size
                (large_jobs if size > _LARGE_FILE else small_jobs).put(waiting.popleft())
            path, result = results.get()
            if isinstance(result, BaseException):
                raise result
            if result is None:
                large_jobs.put(path)
            else:
                del ahead[path]
                yield path, result
    finally:
        for worker in workers:
            worker.dismiss()
        for worker in workers:
            worker.join()


def _size(path: Path) -> int:
    try:
        return path.lstat().st_size
    except OSError:
        return 0  # The worker will name the cause.


class _DiedError(Exception):
    def __init__(self, status: int, member: str) -> None:
        self.status = status
        self.member = member


class _Worker(threading.Thread):
    """Feeds jobs to one process, which it starts when there is work and again after a crash."""

    def __init__(self, jobs: _Jobs, results: _Results, limits: Limits, *, is_large: bool) -> None:
        super().__init__(name="reader", daemon=True)
        self._jobs = jobs
        self._results = results
        self._limits = limits
        self._is_large = is_large
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False
        self._lock = threading.Lock()
        self.start()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            if self._process:
                self._process.kill()
        self._jobs.put(None)

    def run(self) -> None:
        while (path := self._jobs.get()) and not self._dismissed:
            try:
                self._results.put((path, self._read(path)))
            except BaseException as error:
                self._results.put((path, error))
        self._reap()

    def _read(self, path: Path) -> Reading | None:
        """None passes the file on to the large worker."""
        skip: dict[str, str] = {}
        while True:
            try:
                self._start_process()
            except (OSError, _DiedError):
                return Reading(problems=["no reader process could be started"], transient=True)
            try:
                self._tell((path.absolute(), skip))
                member = ""
                while isinstance(answer := self._listen(member), str):
                    member = answer
                return answer
            except _DiedError as death:
                if death.status == _STALLED:
                    reason = f"its reader made no progress for {self._limits.stall_seconds:g} seconds"
                elif self._is_large:
                    reason = f"its reader crashed, or needs over {self._limits.memory / MB:g} MB of memory"
                else:
                    return None  # Native code that runs out of memory simply aborts.
                if not death.member or len(skip) == _MOST_SKIPPED_MEMBERS:
                    return Reading(problems=[reason])
                skip[death.member] = reason  # One bad attachment must not cost a whole mailbox.

    def _start_process(self) -> None:
        if self._process:
            return
        environment = {name: value for name, value in os.environ.items() if name != "LOCALHYDE_PASSPHRASE"}
        with self._lock:
            if self._dismissed:
                raise ChildProcessError
            # The current folder may be the user's. -P keeps it off the import path, and starting
            # elsewhere does the same for a relative PYTHONPATH.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,
                # Each BLAS thread reserves tens of megabytes, which count against the limit.
                env=environment | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,  # Ctrl-C is the caller's to handle, and is no fault of the file.
            )
        memory = self._limits.memory if self._is_large else min(self._limits.memory, _SMALL_MEMORY)
        self._tell((self._limits, memory, self._is_large))
        self._listen("")

    def _tell(self, message: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # Listening then finds the process dead.
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _listen(self, member: str) -> Reading | str | None:
        assert self._process and self._process.stdout
        try:
            answer: Reading | str | None = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise _DiedError(self._reap(), member) from None
        return answer

    def _reap(self) -> int:
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return 0
        with suppress(OSError), process:  # Leaving the block closes the pipes and waits.
            process.kill()
        return process.wait()
