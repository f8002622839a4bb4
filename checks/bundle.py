"""Installs a bundle with no network, an empty home folder and only Python on the path, and uses it.

python -m checks.bundle [ARCHIVE]      Without an archive, it makes one of the models in use.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from checks.ui_run import run_ui
from tests.conftest import SAMPLE
from tests.safety.support import raw_bytes


def output_of(*command):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def write_scan(path):
    page = Image.new("L", (900, 200), "white")
    ImageDraw.Draw(page).text((40, 70), "The harbour licence expires", font=ImageFont.load_default(48))
    page.save(path)


def check(scratch, archive):
    home, tools = scratch / "home", scratch / "tools"
    for folder in (home, tools):
        folder.mkdir()
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    offline = [
        "unshare",
        "--map-root-user",
        "--net",
        "env",
        "-i",
        "-C",
        home,
        f"HOME={home}",
        f"PATH={tools}",
    ]
    offline += ["TERM=xterm-256color", "LANG=C.UTF-8", "NO_COLOR=1", f"VISUAL={shutil.which('true')}"]
    interfaces = "import socket; print(*(name for _, name in socket.if_nameindex()))"
    print("Interfaces:", output_of(*offline, "python3", "-c", interfaces).strip())

    with tarfile.open(archive) as tar:
        tar.extractall(scratch / "unpacked", filter="data")
    install = [*offline, "python3", *scratch.glob("unpacked/*/install.py")]
    print(output_of(*install), end="")
    localhyde = [*offline, home / ".local/bin/localhyde"]

    folder = shutil.copytree(SAMPLE, scratch / "sample")
    run_ui([*localhyde, folder])
    print("The UI ran.")
    write_scan(folder / "scan.png")
    hits = json.loads(output_of(*localhyde, "search", "harbour", folder, "--json"))["hits"]
    assert hits[0]["path"].endswith("scan.png")
    print("OCR read a scan.")

    indexes = home / ".local/share/localhyde/indexes"
    before = raw_bytes(indexes)
    output_of(*install)
    assert before
    assert raw_bytes(indexes) == before
    print("Installing again left the index alone.")
    print(output_of(*localhyde, "doctor"), end="")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        made = sys.argv[1:] or output_of(sys.executable, "-m", "localhyde", "bundle", scratch).splitlines()
        check(Path(scratch), made[0])
