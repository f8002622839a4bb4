"""The process that runs readers. It takes pickled jobs on standard input and answers on standard output.

The answer to a job is the name of the member being read, each time that changes, and then a `Reading`,
or None if the file needs the large worker.
"""

import ctypes
import faulthandler
import os
import pickle
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from localhyde.documents.limits import Limits
from localhyde.documents.model import Reading
from localhyde.documents.parts import NeedsRoomError
from localhyde.documents.readers import ocr
from localhyde.documents.reading import FileReader

_PR_SET_PDEATHSIG = 1
_FAILED = 3
"""The exit status for every end but a stall, for which faulthandler's is 1."""


def main() -> None:
    try:
        answers = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints must not land among the answers.
        limits, memory, has_room = pickle.load(sys.stdin.buffer)
        _confine(memory)
        ocr.has_room = has_room
        _send(answers, "")
        while True:
            path, skip = pickle.load(sys.stdin.buffer)
            _send(answers, _read(path, skip, limits, has_room, answers))
    finally:
        os._exit(_FAILED)


def _read(
    path: Path, skip: dict[str, str], limits: Limits, has_room: bool, answers: IO[bytes]
) -> Reading | None:
    progress = _Progress(answers, limits.stall_seconds)
    try:
        progress("")
        return FileReader(limits, skip, progress, has_room).read(path)
    except NeedsRoomError:
        return None
    finally:
        faulthandler.cancel_dump_traceback_later()


class _Progress:
    """Ends the process when it is not called for too long, and tells the parent which member is to blame."""

    def __init__(self, answers: IO[bytes], stall_seconds: float) -> None:
        self._answers = answers
        self._stall_seconds = stall_seconds
        self._member = ""
        self._rearm_at = 0.0

    def __call__(self, member: str) -> None:
        if member != self._member:
            self._member = member
            _send(self._answers, member)
        if (now := time.monotonic()) >= self._rearm_at:
            self._rearm_at = now + self._stall_seconds / 100
            # This timer needs no interpreter lock, so it also fires when native code hangs.
            faulthandler.dump_traceback_later(self._stall_seconds, exit=True)


def _send(answers: IO[bytes], answer: Reading | str | None) -> None:
    pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
    answers.flush()


def _confine(memory: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if sys.platform != "win32":
        import resource

        # A core dump would hold document text. A limit of one byte, unlike zero, also stops Linux from
        # piping it to a crash reporter. Unlike RLIMIT_AS, RLIMIT_DATA leaves out mapped libraries.
        for kind, limit in ((resource.RLIMIT_CORE, 1), (resource.RLIMIT_DATA, memory)):
            with suppress(ValueError):  # The limit is lower already.
                resource.setrlimit(kind, (limit, limit))
