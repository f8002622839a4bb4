"""Crash reports that say where a fault is, and hold nothing that was read."""

import sys
import threading
import traceback
from contextlib import suppress


def crash_report(error: BaseException | None) -> str:
    """Types and source lines only: an exception's message, like a frame's variables, may quote a document."""
    lines: list[str] = []
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        lines[:0] = [*traceback.format_tb(error.__traceback__), f"{type(error).__qualname__}\n"]
        error = error.__cause__ or error.__context__
    ending = "localhyde: an internal error. Please report the lines above, which hold none of your text."
    return "".join([*lines, ending])


def keep_text_out_of_crashes() -> None:
    """Only for a process that is localhyde's own."""

    def report(error: BaseException | None) -> None:
        print(crash_report(error), file=sys.stderr)

    sys.excepthook = lambda kind, error, trace: report(error)
    sys.unraisablehook = lambda failure: report(failure.exc_value)
    threading.excepthook = lambda failure: report(failure.exc_value)
    if sys.platform != "win32":
        import resource

        # A limit of one byte, unlike zero, also stops Linux from piping the dump to a crash reporter.
        with suppress(ValueError):  # The limit is zero already.
            resource.setrlimit(resource.RLIMIT_CORE, (1, 1))
