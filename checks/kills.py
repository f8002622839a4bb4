"""Kills `index` and `forget` at random moments. Each time, the next update must equal a fresh build.

python -m checks.kills [KILLS [SEED]]
"""

import os
import sys
import tempfile
from pathlib import Path

from localhyde.store import graphs
from tests.safety.killing import kill_repeatedly

if __name__ == "__main__":
    given = [int(argument) for argument in sys.argv[1:]]
    kills, seed = [*given, *[100, 0][len(given) :]]
    graphs.SMALLEST = 3  # So that kills also land while a graph is built.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOCALHYDE_HOME"] = str(Path(scratch, "indexes"))
        landed = kill_repeatedly(Path(scratch, "folder").resolve(), kills, seed)
    for (command, protection), count in sorted(landed.items()):
        print(f"{count:4} {command}, {protection}")
    print(f"After each of {kills} kills, the index equalled a fresh build and held no deleted word.")
