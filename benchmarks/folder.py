"""Peak memory while indexing a real folder, and the time of an update that finds no change. Linux only."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import localhyde

COMMAND = [sys.executable, "-m", "localhyde", "index"]


def resident_bytes(pid: int | str) -> int:
    """Of a process and all its descendants."""
    total = 0
    with suppress(OSError):
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(resident_bytes, children.read_text().split()))
    return total


def index_real_folder(folder: Path) -> None:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*COMMAND, folder]) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    print(f"exit status {process.returncode} after {seconds:.0f} s; peak memory {peak / 1e6:.0f} MB")


def update_unchanged(folder: Path, files: int) -> None:
    for number in range(files):
        path = folder / f"box{number // 50}" / f"note{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Note of kind {number % 20}.")
    time.sleep(2)  # Files this fresh would be read twice, in case of a second edit.
    subprocess.run([*COMMAND, folder], check=True, capture_output=True)
    start = time.perf_counter()
    subprocess.run([*COMMAND, folder], check=True, capture_output=True)
    command = time.perf_counter() - start
    with localhyde.open(folder) as index:
        start = time.perf_counter()
        assert index.update().read == 0
        print(f"{files:,} files: update() {time.perf_counter() - start:.2f} s, command {command:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a real folder, such as /usr/share/doc")
    parser.add_argument("--files", type=int, default=20_000, help="for the unchanged update; 0 skips it")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOCALHYDE_HOME"] = f"{scratch}/indexes"
        if given.folder:
            index_real_folder(given.folder)
        if given.files:
            update_unchanged(Path(scratch, "folder"), given.files)


if __name__ == "__main__":
    main()
