"""Waiting for a folder to change."""

import threading
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from localhyde.indexing.volumes import identity_of
from localhyde.paths import indexes_home

_RESCAN_SECONDS = 30
_POLL_SECONDS = 3
_TICKS_A_SECOND = 5


def changes(folder: Path, stop: threading.Event) -> Iterator[set[Path]]:
    """Yield the paths in each burst of changes.

    An empty set means "anything". It comes once the watch is set, and now and then: shares send no events.
    """
    while not stop.is_set():
        # A watch does not follow a drive that is unplugged or plugged in, so it is then set again.
        watched = identity_of(folder)
        try:
            for changed in _ticks(folder, stop):
                if identity_of(folder) != watched:
                    break
                if changed is not None:
                    yield changed
        except (OSError, RuntimeError):  # There is no folder, or it has more than the kernel will watch.
            yield set()
            while not stop.wait(_POLL_SECONDS) and identity_of(folder) == watched:
                yield set()


def _ticks(folder: Path, stop: threading.Event) -> Iterator[set[Path] | None]:
    home = indexes_home()  # It may lie inside the folder, where every update would set off the next.
    events = watchfiles.watch(
        folder,
        watch_filter=None,
        stop_event=stop,
        rust_timeout=1000 // _TICKS_A_SECOND,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for tick, burst in enumerate(events):
        due = tick % (_RESCAN_SECONDS * _TICKS_A_SECOND) == 0
        paths = {Path(path) for _, path in burst}
        yield set() if due else {path for path in paths if not path.is_relative_to(home)} or None
