"""Search, edits, memory and size on large indexes with 768 dimensions, plain and encrypted. Linux only."""

import multiprocessing
import queue
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

import numpy as np

import localhyde
from benchmarks.large_folder import prepare
from benchmarks.measuring import command, seconds
from benchmarks.setting import BERT, CACHE, COLLECTIONS, environment, only_encoder, real_questions
from localhyde.inference.loading import load_encoder
from localhyde.search.corpus import opened
from localhyde.search.query import Restriction, parse
from tests.tui.terminal import Terminal

_PASSPHRASE = "five words make a passphrase"
# One subfolder, every hundredth and every tenth file, all but that tenth, all files, and most of them.
_FILTERS = "path:part-01/", "path:07.md", "path:3.md", "-path:3.md", "type:md", "-patients"


def scale(sizes: Sequence[int]) -> None:
    for size in sizes:
        home = CACHE / f"scale-{size}"
        with only_encoder(BERT), environment(LOCALHYDE_HOME=home / "indexes"):
            built = prepare(home / "folder", COLLECTIONS, size)
            print(
                "{:,} passages; processor seconds: text {text:.0f}, graphs {graphs:.0f}".format(
                    size, **built
                ),
                flush=True,
            )
            _apart(_measure, home / "folder")
            with environment(LOCALHYDE_HOME=home / "encrypted", LOCALHYDE_PASSPHRASE=_PASSPHRASE):
                if not (home / "encrypted").exists():
                    shutil.copytree(home / "indexes", home / "encrypted")
                localhyde.open(home / "folder", encrypt=True).close()
                _apart(_measure, home / "folder")


def _apart(job: Callable[[Path], None], folder: Path) -> None:
    """In a process of its own, whose memory is then the search's alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(job, folder).result()


def _megabytes(name: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name)) * 1024 / 1e6


def _measure(folder: Path) -> None:
    command("index", folder)  # Takes in what the other copy's edits left.
    questions = real_questions(241)
    with localhyde.open(folder) as index:
        print(f"  {'Encrypted' if index.encrypted else 'Plain'}")
        print(f"    UI, from launch to keyword hits: {_launch(folder):.2f} s")
        cold = seconds(command, "search", questions[0], folder, "--mode", "hybrid")
        print(f"    search --mode hybrid, from a cold process: {cold:.1f} s")
        load_encoder(index.encoder()).questions(questions[:1])
        models = _megabytes("VmRSS")
        print(f"    Loading the graphs: {seconds(index.search, questions[0], 'hybrid'):.1f} s")
        filtered = [f"{question} {each}" for question, each in zip(questions[121:], cycle(_FILTERS))]
        for label, queries in (("hybrid", questions[1:121]), ("hybrid, filtered", filtered)):
            times = np.percentile([1000 * seconds(index.search, q, "hybrid") for q in queries], [50, 95])
            print(f"    {label}: median {times[0]:.0f} ms, p95 {times[1]:.0f} ms")
        _sizes(index, models)
        print("    Recall@10: {:.3f}, filtered {:.3f}".format(*_recalls(index, questions[1:121], filtered)))
        _edits(index)


def _launch(folder: Path) -> float:
    start = time.monotonic()
    with closing(Terminal(["-m", "localhyde", folder], (120, 40))) as terminal:
        terminal.expect("ask a question")
        terminal.send("insulin ")
        terminal.expect("report-")
        return time.monotonic() - start


def _sizes(index: localhyde.Index, models: float) -> None:
    peak, store = _megabytes("VmHWM"), index.scopes[0].store
    with store.reading() as sql:
        count, half = store.catalog.size, sql.execute("SELECT length(half) FROM vectors LIMIT 1").get
        graph = (2 * half * count + sql.execute("SELECT sum(length(links)) FROM graphs").get) / 1e6
    ratio, disk = (peak - models) / graph, store.path.stat().st_size / 1e6
    print(f"    Peak memory: {models:.0f} MB with the encoder, and {ratio:.2f}x the graph's {graph:.0f} MB")
    text = sum(path.stat().st_size for path in index.root.rglob("*.md")) / 1e6
    print(f"    On disk: {disk:.0f} MB, for {text:.0f} MB of text and {half * count / 1e6:.0f} MB of vectors")


def _recalls(index: localhyde.Index, *groups: list[str]) -> list[float]:
    """The ten nearest passages that the dense arm brings, against a scan of every vector."""
    queries = [parse(query) for group in groups for query in group]
    asked = load_encoder(index.encoder()).questions([query.question for query in queries])
    with opened(index.scopes, Restriction()) as corpus:
        ids = corpus.everything().ids
        exact = np.concatenate([matrix @ asked.T for _, matrix in corpus.vectors(ids.tolist())]).T
    shares = []
    for query, vector, products in zip(queries, asked, exact, strict=True):
        with opened(index.scopes, query.restriction) as corpus:
            allowed, found = corpus.everything().ids, corpus.nearest(vector, 100).ids
        best = allowed[np.argpartition(-products[ids.searchsorted(allowed)], 10)[:10]]
        shares.append(np.isin(best, found).mean())
    return [float(part.mean()) for part in np.array_split(shares, len(groups))]


def _edits(index: localhyde.Index) -> None:
    """Under a watch, as in the UI: from the write to the end of embedding and erasure."""
    path, stop, updates = index.root / "part-01" / "report-00777.md", threading.Event(), queue.SimpleQueue()
    text = path.read_text("utf-8")

    def follow() -> None:
        for update in index.watch(stop):
            updates.put(update)

    def until_seen(change: Callable[[], object]) -> None:
        change()
        while not (update := updates.get()).read + update.removed:
            pass

    (watcher := threading.Thread(target=follow, daemon=True)).start()
    updates.get()
    try:
        edit = seconds(
            until_seen, lambda: path.write_text(text.replace("See ", "See qzxmarker ", 1), "utf-8")
        )
        assert index.search("qzxmarker", "keyword").hits
        deletion = seconds(until_seen, path.unlink)
        assert not index.search("qzxmarker", "keyword").hits
    finally:
        stop.set()
        watcher.join()
        path.write_text(text, "utf-8")
    index.update()
    print(f"    One file: edited {edit:.2f} s, deleted {deletion:.2f} s", flush=True)
    print(f"    An update that walks the whole folder: {seconds(index.update):.2f} s", flush=True)
