"""Python on a real pseudo-terminal."""

import os
import pty
import subprocess
import sys
import termios
import threading
from contextlib import suppress


class Terminal:
    def __init__(self, arguments, size=(80, 24), keep=(), env=None):
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (size[1], size[0]))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            pass_fds=keep,
            start_new_session=True,
            env=inherited | {"TERM": "xterm-256color"} | (env or {}),
        )
        os.close(theirs)
        self.output, self._seen = bytearray(), 0
        self._grown = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while chunk := os.read(self._ours, 1 << 16):
                with self._grown:
                    self.output += chunk
                    self._grown.notify()

    def send(self, keys):
        os.write(self._ours, keys.encode())

    def expect(self, text):
        """Waits for it to appear after what was last expected."""
        with self._grown:
            found = self._grown.wait_for(lambda: self.output.find(text.encode(), self._seen) + 1, 120)
            assert found, f"{text!r} never came after {bytes(self.output[-2000:])!r}"
            self._seen = found

    def wait(self):
        status = self.process.wait(120)
        self._reader.join(10)
        return status

    def close(self):
        self.process.terminate()
        self.wait()
        os.close(self._ours)
