"""Indexing gives way to a search that runs the writer, whether in this process or in another.

llama.cpp's threads wait for each other at every step, so sharing the cores costs it far more than half.
The signal is a lock on the models' folder, which writes nothing and ends with its process.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from localhyde.flocking import try_lock
from localhyde.paths import models_home

PATIENCE = 10.0
"""After waiting this many seconds, indexing runs for as long, so that searches cannot hold it up for good."""
_POLL_SECONDS = 0.05
_waits_again_at = 0.0


@contextmanager
def _locked(*, alone: bool) -> Iterator[bool]:
    """Yields whether another's lock is in the way. Where folders cannot be locked, none ever is."""
    with ExitStack() as stack:
        taken = False
        if sys.platform != "win32":
            with suppress(OSError):
                stack.callback(os.close, folder := os.open(models_home(), os.O_RDONLY))
                taken = not try_lock(folder, alone=alone)
        yield taken


@contextmanager
def going_first() -> Iterator[None]:
    with _locked(alone=False):
        yield


def is_anyone_first() -> bool:
    with _locked(alone=True) as taken:
        return taken


def give_way() -> None:
    """Background work calls this between its steps."""
    global _waits_again_at
    if (start := time.monotonic()) < _waits_again_at:
        return
    while is_anyone_first():
        if time.monotonic() > start + PATIENCE:
            _waits_again_at = time.monotonic() + PATIENCE
            return
        time.sleep(_POLL_SECONDS)
