"""Starting the user's editor or viewer. A child would inherit the ban, so an older process starts it."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from localhyde.confinement import spawning
from localhyde.confinement.passphrase import environment_without
from localhyde.errors import InputError


class _Outsider:
    """Shares our terminal, never sees the passphrase, and ends when we do."""

    def __init__(self) -> None:
        (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
        theirs = their_requests, their_answers
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", spawning.__file__, *map(str, theirs)],
            pass_fds=theirs,
            env=environment_without(),
        )
        for descriptor in theirs:
            os.close(descriptor)
        self._requests, self._answers = os.fdopen(requests, "w"), os.fdopen(answers)
        self._lock, self._ticket = threading.Lock(), 0

    def spawn(self, *request: object) -> int | str:
        with self._lock, suppress(BrokenPipeError):
            self._ticket += 1
            print(json.dumps([self._ticket, *request]), file=self._requests, flush=True)
            for ticket, answer in map(json.loads, self._answers):
                if ticket == self._ticket:  # Any other belongs to a call that was interrupted.
                    return answer if isinstance(answer, int) else str(answer)
        return "the launcher has ended, so start localhyde again"


_outsider: _Outsider | None = None


def stand_by() -> None:
    """Call before the ban."""
    global _outsider
    if sys.platform == "linux" and not _outsider:
        _outsider = _Outsider()


def launch(argv: Sequence[str | os.PathLike[str]], *, wait: bool) -> int:
    """Run a program outside the ban and without the passphrase, or raise `InputError` if it cannot start.

    With `wait` it gets the terminal, and its exit status is returned. Without, it is detached, and 0 is.
    """
    words = [os.fspath(word) for word in argv]
    spawn = _outsider.spawn if _outsider else spawning.spawn
    answer = spawn(words, wait, str(Path.cwd()), environment_without())
    if isinstance(answer, str):
        raise InputError(f"{words[0]} could not be started ({answer}). Check that it is installed.")
    return answer
