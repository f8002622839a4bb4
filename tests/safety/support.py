"""What the tests and the slow checks of safety share."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import localhyde
from localhyde.paths import indexes_home
from localhyde.store import integrity, vectors
from tests.conftest import write_files

PASSPHRASE = "correct horse & bättery"
FILES = {
    "lease.txt": "The tenant may end the lease with two months of written notice.",
    "menu.md": "# Lunch\n\nSoup is served at noon, and the kitchen closes at two.",
    "it/accounts.txt": "An account is locked after five wrong passwords.",
}
QUERIES = ("tenant notice", "when is lunch served", "locked account")
_TABLES = (
    "SELECT path, fitted FROM files",
    "SELECT path, reason FROM unsearched",
    """SELECT path, member, name, type, date, language, position, text, heading, place, page, line, unit, half
       FROM files JOIN documents ON file = files.id LEFT JOIN passages ON document = documents.id
       LEFT JOIN vectors ON vectors.id = vector""",
    "SELECT digest FROM vectors",
    "SELECT term, doc, cnt FROM temp.every_term",
)


def settle():
    """A file that was written within the clock's last tick is read again by the next update."""
    time.sleep(0.03)


def build(folder, files=FILES, **options):
    """Write and index a folder, and close its index."""
    write_files(folder, files)
    settle()
    return update(folder, **options)


def update(folder, **options):
    with localhyde.open(folder, **options) as index:
        return index.update()


def found(folder, query, **options):
    with localhyde.open(folder, **options) as index:
        return [hit.passage.relative for hit in index.search(query, "keyword").hits]


def store_of(index):
    return index.scopes[0].store


def raw_bytes(folder=None):
    """Every byte of every file that holds an index. Another process reads them, so that our locks stay."""
    files = [path for path in (folder or indexes_home()).rglob("*") if path.is_file()]
    return subprocess.run(["cat", os.devnull, *files], capture_output=True, check=True).stdout


def contents(index):
    """All that an index stores and finds, without the ids that depend on its past."""
    with store_of(index).reading() as sql:
        sql.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.every_term USING fts5vocab (main, terms, row)")
        rows = [sorted(sql.execute(statement), key=repr) for statement in _TABLES]
    modes = ("keyword", "dense") if index.encoder() else ("keyword",)
    hits = [
        [(hit.passage.relative, hit.text, round(hit.score, 5)) for hit in index.search(query, mode).hits]
        for query in QUERIES
        for mode in modes
    ]
    return rows, hits, index.coverage()


@contextmanager
def another_home():
    before = os.environ["LOCALHYDE_HOME"]
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOCALHYDE_HOME"] = home
        try:
            yield
        finally:
            os.environ["LOCALHYDE_HOME"] = before


def assert_equals_fresh_build(index):
    integrity.check(store_of(index))
    ours = contents(index)
    with another_home(), localhyde.open(index.root, allow_plain=True) as fresh:
        fresh.update()
        assert ours == contents(fresh)
    assert graph_recall(index) >= 0.98


def graph_recall(index, k=10):
    """Each stored vector in turn is the query. Ties count as found."""
    store = store_of(index)
    store.neighbours.load(store)
    with store.reading() as sql:
        stored = dict(sql.execute("SELECT id, half FROM vectors"))
        if not stored:
            return 1.0
        matrix = np.array([np.frombuffer(half, "<f2") for half in stored.values()], np.float32)
        shares = []
        for query in matrix:
            exact = dict(zip(stored, vectors.inner_products(matrix, query), strict=True))
            best = sorted(exact.values())[-k:]
            near = [key for key in store.neighbours.nearest(sql, query, 2 * k)[0].tolist() if key in exact][
                :k
            ]
            shares.append(sum(exact[key] >= best[0] for key in near) / len(best))
    return np.mean(shares)


def mount(*arguments):
    return subprocess.run(["mount", *map(str, arguments)], capture_output=True).returncode == 0


def unmount(place: Path):
    subprocess.run(["umount", "--lazy", place], capture_output=True)
