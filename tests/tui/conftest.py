import json
import shlex
import sys

import pytest

from tests.conftest import write_files

OFFICE = {
    "handbook.md": "# Handbook\n\n## Attendance\n\nStudents attend every class.\n\n## Withdrawal\n\n"
    "A student who withdraws early is entitled to a refund of tuition.\n",
    "legal/lease.txt": "The tenant may terminate the lease with notice.\n"
    "The deposit is refunded within a month.\n",
    "legal/catering.txt": "Lunch is served at noon. The caterer gives notice of any change to the menu.\n",
    "it/printer.md": "Printer jams are cleared by opening the rear tray.\n",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Folders show as ~/name, and no program of the desktop is within reach."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "VISUAL", "EDITOR", "NO_COLOR", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


@pytest.fixture
def office(home):
    write_files(home / "office", OFFICE)
    return home / "office"


class Recorder:
    """A real program, which notes its arguments."""

    def __init__(self, log):
        self._log = log
        code = f"import json, sys; print(json.dumps(sys.argv[1:]), file=open({str(log)!r}, 'a'), flush=True)"
        self.command = shlex.join([sys.executable, "-S", "-c", code])

    @property
    def calls(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()] if self._log.exists() else []


@pytest.fixture
def editor(home, monkeypatch):
    recorder = Recorder(home / "editor.log")
    monkeypatch.setenv("EDITOR", recorder.command)
    return recorder


@pytest.fixture
def viewer(home):
    return Recorder(home / "viewer.log")
