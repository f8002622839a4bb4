"""How quickly the UI takes input and paints hits, on a real pseudo-terminal.

    python -m benchmarks.ui [--passages 100000] [--collections ../shared/collections]

A launch is timed from starting `localhyde FOLDER` until a typed letter shows in the query box. A keystroke is
timed from writing it to the terminal until the frame with its hits has been handed to the terminal's writer.
Indexing gives way to typing, so each query starts after a pause, and its first key is also reported apart.
"""

import argparse
import json
import os
import select
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import platformdirs

from tests.tui.terminal import Terminal

_KEY_SECONDS = 0.12
_PAUSE_SECONDS = 1.5
_QUERY_LENGTH = 36
_INCOMING_SHARE = 0.1


def instrumented(log: int) -> None:
    """The real command, which also writes to `log` whenever it has painted the hits of another query."""
    from localhyde.cli import main
    from localhyde.tui.app import LocalhydeApp

    last = None

    def painted(app: LocalhydeApp) -> None:
        nonlocal last
        panes, state = app.main.panes, app.main.status.state
        seen = panes.request and panes.results and (panes.request.query, panes.results.mode)
        if seen and seen != last and (panes.hit_list.painted or not panes.hit_list.hits):
            last, step = seen, state.progress.step if state and state.progress else "idle"
            frame = {"at": time.monotonic(), "query": seen[0], "mode": seen[1], "step": step}
            os.write(log, json.dumps(frame).encode() + b"\n")

    LocalhydeApp.post_display_hook = painted  # type: ignore[assignment]
    main()


def launch_seconds(folder: Path, size: tuple[int, int]) -> float:
    start = time.monotonic()
    with closing(Terminal(["-m", "localhyde", folder], size)) as terminal:
        terminal.expect("ask a question")
        terminal.send("Ж")
        terminal.expect("Ж")
        return time.monotonic() - start


def keystrokes(folder: Path, size: tuple[int, int], queries: list[str]) -> list[dict[str, Any]]:
    reading, writing = os.pipe()
    child = ["-c", f"from benchmarks.ui import instrumented; instrumented({writing})", folder]
    frames = []
    with closing(Terminal(child, size, keep=[writing])) as terminal, os.fdopen(reading, "rb", 0) as log:
        os.close(writing)

        def frame_where(wanted: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
            while select.select([log], [], [], 120)[0]:
                if wanted(frame := json.loads(log.readline())):
                    return dict(frame)
            raise TimeoutError("The UI painted no hits.")

        terminal.expect("ask a question")
        terminal.send("warm")
        frame_where(lambda frame: frame["mode"] == "hybrid")
        for query in queries:
            terminal.send("\x15")  # Ctrl-U empties the box.
            time.sleep(_PAUSE_SECONDS)
            for end, letter in enumerate(query, 1):
                sent = time.monotonic()
                terminal.send(letter)
                frame = frame_where(lambda frame, typed=query[:end]: frame["query"] == typed)  # type: ignore[misc]
                frames.append(frame | {"ms": 1000 * (frame["at"] - sent), "first": end == 1})
                time.sleep(max(0, sent + _KEY_SECONDS - time.monotonic()))
    return frames


def report(name: str, frames: list[dict[str, Any]]) -> None:
    if times := sorted(frame["ms"] for frame in frames):
        p95 = times[min(len(times) - 1, int(0.95 * len(times)))]
        print(f"{name:<44} {len(times):>5} {statistics.median(times):>8.0f} {p95:>8.0f} {times[-1]:>8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--collections", type=Path, default=Path("../shared/collections"))
    parser.add_argument("--cache", type=Path, default=platformdirs.user_cache_path("localhyde-benchmarks"))
    parser.add_argument("--queries", type=int, default=10, help="typed in each condition")
    parser.add_argument("--size", type=int, nargs=2, default=(200, 50), metavar=("COLUMNS", "ROWS"))
    given = parser.parse_args()
    home = given.cache.resolve() / f"ui-{given.passages}"
    os.environ |= {"LOCALHYDE_HOME": str(home / "indexes"), "XDG_CONFIG_HOME": str(home / "config")}

    from benchmarks.large_folder import prepare, write_files
    from localhyde.evaluation.collection import records

    folder = home / "folder"
    prepare(folder, given.collections, given.passages)
    asked = [records(given.collections / name / "queries.jsonl") for name in ("scifact", "cranfield")]
    mixed = (text[:_QUERY_LENGTH].strip() for pair in zip(*asked, strict=False) for _, _, text in pair)
    queries = list(islice(mixed, given.queries))

    print(f"{given.passages:,} passages, {given.size[0]}x{given.size[1]}, in milliseconds")
    print(f"{'':<44} {'count':>5} {'median':>8} {'p95':>8} {'worst':>8}")
    report("Launch to input", [{"ms": 1000 * launch_seconds(folder, given.size)} for _ in range(7)])
    report("Keystroke to painted hits, idle", keystrokes(folder, given.size, queries))
    write_files(folder / "incoming", given.collections, int(given.passages * _INCOMING_SHARE), seed=1)
    busy = [frame for frame in keystrokes(folder, given.size, queries) if frame["step"] != "idle"]
    report("Keystroke to painted hits, while indexing", busy)
    for step in dict.fromkeys(frame["step"] for frame in busy):
        report(f"  {step}", [frame for frame in busy if frame["step"] == step])
    report("  First key after a pause", [frame for frame in busy if frame["first"]])
    if not busy:
        sys.exit("Indexing ended before the typing began. Use more passages.")


if __name__ == "__main__":
    main()
