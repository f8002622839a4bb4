"""Waiting for a folder to change."""

import threading
from collections.abc import Iterator
from pathlib import Path

import watchfiles

_RESCAN_SECONDS = 30
_POLL_SECONDS = 3


def changes(folder: Path, stop: threading.Event) -> Iterator[None]:
    """Yield once the watch is set, after each burst of changes, and now and then: shares send no events."""
    try:
        events = watchfiles.watch(
            folder,
            watch_filter=None,
            stop_event=stop,
            rust_timeout=200,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        quiet = _RESCAN_SECONDS * 5
        for burst in events:
            quiet += 1
            if burst or quiet > _RESCAN_SECONDS * 5:
                quiet = 0
                yield
    except (OSError, RuntimeError):  # Too many folders for the kernel to watch, or the drive is gone.
        yield
    while not stop.wait(_POLL_SECONDS):
        yield
