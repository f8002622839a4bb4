"""Killing real commands at random moments, and comparing what they leave with a fresh build."""

import multiprocessing
import os
import random
import sys
import time
from collections import Counter

import localhyde
from localhyde.cli import main
from localhyde.indexing.fences import forgotten_part
from localhyde.store import graphs
from localhyde.store.ciphers import is_encrypted
from localhyde.store.locating import index_file
from tests.conftest import write_files
from tests.safety.support import PASSPHRASE, assert_equals_fresh_build, raw_bytes

WORDS = "tenant notice lease lunch soup served account locked password kitchen rent deposit".split()  # noqa: SIM905
_COMMANDS = {"index": 6, "index --rebuild": 1, "index --encrypt": 2, "forget": 1}
"""How often each is run."""
# Commands start from a process that has done the imports, so that kills land in the work itself.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__, "localhyde.api.opening", "localhyde.inference.network"])


def _command(arguments, environment, smallest_graph):
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.argv, graphs.SMALLEST = ["localhyde", *map(str, arguments)], smallest_graph
    main()


def run(arguments, seconds=None):
    """Return how long it ran, or None if it was killed."""
    environment = os.environ | {"LOCALHYDE_PASSPHRASE": PASSPHRASE}
    process = _PROCESSES.Process(target=_command, args=(arguments, environment, graphs.SMALLEST))
    process.start()
    start = time.monotonic()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -9), f"{arguments} ended with status {process.exitcode}"
    return None if process.exitcode else time.monotonic() - start


def _mutate(folder, chance, markers):
    """Returns the marker words that are no longer in the folder."""
    for name in chance.sample(sorted(markers), len(markers) // 3):
        if chance.random() < 0.5:
            (folder / name).unlink()
            yield markers.pop(name)
        else:
            renamed = f"{chance.randrange(10**9)}.txt"
            (folder / name).rename(folder / renamed)
            markers[renamed] = markers.pop(name)
    for name in [*chance.sample(sorted(markers), min(2, len(markers))), *(f"{n}.txt" for n in range(6))]:
        if name in markers:
            yield markers[name]
        markers[name] = "".join(chance.choices("bcdfghjklmnpqrtvwxz", k=14))
        write_files(folder, {name: " ".join([markers[name], *chance.choices(WORDS, k=8)])})


def kill_repeatedly(folder, kills, seed):
    """Returns how many kills hit each command. A command that finishes first does not count."""
    chance, markers, landed, durations = random.Random(seed), {}, Counter(), {}
    while landed.total() < kills:
        if is_encrypted(folder) and chance.random() < 0.3:  # Back to no index, and so to a plain one.
            localhyde.forget(folder)
        deleted = list(_mutate(folder, chance, markers))
        command = chance.choices(list(_COMMANDS), list(_COMMANDS.values()))[0]
        command = command if index_file(folder).exists() else "index"
        target = folder / min(markers) if command == "forget" else folder
        kind = command, "encrypted" if is_encrypted(folder) else "plain"
        # The first run of each command is only timed.
        limit = chance.uniform(0, durations[command]) if command in durations else None
        if (seconds := run([*command.split(), target], limit)) is None:
            landed[kind] += 1
        else:
            durations[command] = seconds
        if forgotten_part(target):
            localhyde.let_back_in(target)
        with localhyde.open(folder, passphrase=PASSPHRASE if is_encrypted(folder) else None) as index:
            index.search(WORDS[0], "keyword")
            index.update()
            raw = raw_bytes()
            assert not [marker for marker in deleted if marker.encode() in raw]
            assert_equals_fresh_build(index)
    return landed
