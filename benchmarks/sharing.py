"""A search that runs the writer, alone and beside an `index` in another process."""

import subprocess
import sys
import time
from statistics import fmean

import localhyde
from benchmarks.large_folder import write_files
from benchmarks.measuring import seconds
from benchmarks.setting import COLLECTIONS, emptied, environment, real_questions


def sharing() -> None:
    """The first question loads the models. Each setting has its own index, so that none is cached."""
    home, questions = emptied("sharing"), real_questions(6)
    write_files(home / "backlog", COLLECTIONS, 5000, seed=1)
    for label, busy in (("alone", False), ("while indexing", True)):
        write_files(folder := home / label, COLLECTIONS, 100, seed=0)
        with environment(LOCALHYDE_HOME=home / "indexes"), localhyde.open(folder) as index:
            index.update()
            command = [sys.executable, "-m", "localhyde", "index", home / "backlog"]
            with subprocess.Popen(command if busy else ["true"], stderr=subprocess.PIPE, text=True) as other:
                next((line for line in other.stderr if "Embedding" in line), None)
                times = []
                for question in questions:
                    time.sleep(1)  # Indexing is then under way again, as it is when a user asks.
                    times.append(seconds(index.search, question, route=False))
                other.kill()
        print(f"auto with the writer, {label}: {fmean(times[1:]):.1f} s", flush=True)
