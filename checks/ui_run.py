"""One whole run of the UI on a pseudo-terminal, for the checks that watch it from outside."""

from contextlib import closing

from tests.tui.terminal import Terminal

_EXECUTE = "import os, sys; os.execvp(sys.argv[1], sys.argv[1:])"
_ENTER, _CTRL_O, _CTRL_Q = "\r", "\x0f", "\x11"


def run_ui(command):
    """`command` opens the UI on a copy of docs/sample: index, search, run the writer, open a hit, quit."""
    with closing(Terminal(["-c", _EXECUTE, *command], (120, 40), env={"NO_COLOR": "1"})) as terminal:
        terminal.expect("has no index yet")
        terminal.send(_ENTER)
        terminal.expect("up to date")
        terminal.send("is a refund due if I drop out?")
        terminal.expect("student-handbook.md")
        terminal.send(_ENTER)
        terminal.expect("Refined hits")
        terminal.send(_ENTER)  # Runs the writer even if the first hit was clear.
        terminal.expect("F2 edits them")
        terminal.send(_CTRL_O)
        terminal.expect("\x1b[?1049l")  # The editor gets the terminal,
        terminal.expect("network banned")  # and gives it back.
        terminal.send(_CTRL_Q)
        assert terminal.wait() == 0
