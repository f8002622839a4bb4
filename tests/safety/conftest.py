import shutil

import pytest

pytest.register_assert_rewrite("tests.safety.support")

from localhyde.store import graphs  # noqa: E402
from tests.safety.support import mount, unmount  # noqa: E402


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    return tmp_path / "folder"


@pytest.fixture
def small_graphs(monkeypatch):
    """Graphs from a few vectors on, so that a tiny folder has some."""
    monkeypatch.setattr(graphs, "SMALLEST", 3)


@pytest.fixture
def tmpfs():
    """Mounts a file system of its own at a path."""
    places = []

    def make(place, size="8m"):
        place.mkdir(parents=True, exist_ok=True)
        if not (shutil.which("mount") and mount("-t", "tmpfs", "-o", f"size={size}", "tmpfs", place)):
            pytest.skip("needs the right to mount a file system")
        places.append(place)
        return place

    yield make
    for place in reversed(places):
        unmount(place)


class Drive:
    """A file system that can be unplugged from its mount point, and keeps its files meanwhile."""

    def __init__(self, medium, place):
        self._medium, self.place = medium, place
        place.mkdir()
        self.plug_in()

    def plug_in(self):
        assert mount("--bind", self._medium, self.place)

    def unplug(self):
        unmount(self.place)


@pytest.fixture
def drive(tmp_path, tmpfs):
    (tmp_path / "media").mkdir()
    made = Drive(tmpfs(tmp_path / "medium"), tmp_path / "media" / "usb stick")
    yield made
    made.unplug()
