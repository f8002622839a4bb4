"""The terminal UI: a thin shell over the API.

The API takes as long to import as Textual does, so it is imported behind the first screen, never at the top
of a module here. Nothing that reads the index runs on the thread that draws.
"""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

import localhyde
from localhyde import settings
from localhyde.errors import InputError, ProtectionError


def run(folder: Path | None) -> None:
    chosen = settings.load()
    if folder and not folder.expanduser().is_dir():
        with suppress(ProtectionError):  # Fails unless the folder is on an absent drive and has an index.
            localhyde.open(folder).close()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("The UI needs a terminal. In a script, use `localhyde search QUERY FOLDER`.")
    _favour_the_screen()
    from localhyde.tui.app import LocalhydeApp

    app = LocalhydeApp(folder, chosen)
    app.run()
    if app.crash:
        raise app.crash
    if not app.ended_quietly:
        os._exit(0)  # A thread is deep in native code. The index is safe at every moment, so do not wait.


def _favour_the_screen() -> None:
    # A frame makes thousands of short-lived objects, which at the default set off a collection or several.
    gc.set_threshold(50_000)
    # A search gives up the interpreter at every row that it reads, and indexing would keep it for 5 ms.
    sys.setswitchinterval(0.0005)
