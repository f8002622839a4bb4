"""Who may use an index. The kernel holds these locks, so a killed process leaves none behind."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from localhyde.errors import IndexBusyError
from localhyde.flocking import try_lock
from localhyde.store.locating import create_private

_PATIENCE_SECONDS = 2


def busy() -> IndexBusyError:
    return IndexBusyError("Another localhyde is updating this index. Wait for it to finish, or stop it.")


@contextmanager
def sole_updater(path: Path, wait: float = 0) -> Iterator[None]:
    lock = FileLock(path.with_suffix(".lock"), timeout=wait, mode=0o600)
    try:
        lock.acquire()
    except Timeout as error:
        raise busy() from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def using(path: Path, *, alone: bool = False) -> Iterator[None]:
    """Everyone who has an index open shares this lock. Replacing or deleting its file takes it alone."""
    if sys.platform == "win32":  # Windows itself refuses to replace an open file.
        yield
        return
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        with create_private(path.with_suffix(".users")).open("rb") as file:
            if not try_lock(file.fileno(), alone=alone):
                if time.monotonic() > deadline:
                    if not alone:
                        raise busy()
                    raise IndexBusyError("Another localhyde has this index open. Close it and try again.")
                time.sleep(0.05)
                continue
            if os.fstat(file.fileno()).st_nlink:  # Otherwise the last holder deleted it, with the index.
                yield
                return
