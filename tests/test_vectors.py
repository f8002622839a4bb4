"""The HNSW graphs against exact search."""

import numpy as np
import pytest

from localhyde.store import graphs, neighbours, vectors
from localhyde.store.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "LARGEST", 4096)
    opened = Store(tmp_path / "index.db")
    yield opened
    opened.close()


def draw(count, *, normalise, seed):
    """Topics around a common direction, as an encoder's vectors lie."""
    topics, random = np.random.default_rng(0).normal(size=(60, 48)) + 1, np.random.default_rng(seed)
    points = topics[random.integers(60, size=count)] + random.normal(size=(count, 48))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return (points if normalise else points * random.uniform(0.8, 2.2, (count, 1))).astype(np.float32)


def add(store, points, start=0):
    with store.writing() as sql:
        vectors.attach(sql, [], {str(start + n).encode(): point for n, point in enumerate(points)})
    list(graphs.tend(store, store.neighbours.sound))


def recall(store, queries):
    store.neighbours.load(store)
    with store.reading() as sql:
        ids, halves = zip(*sql.execute("SELECT id, half FROM vectors"), strict=True)
        ids, matrix = np.array(ids), np.array([np.frombuffer(half, "<f2") for half in halves], np.float32)
        found = 0
        for query in queries:
            near = store.neighbours.nearest(sql, query, 20)[0]
            found += len(set(near[np.isin(near, ids)][:10]) & set(ids[np.argsort(-matrix @ query)[:10]]))
    return found / (10 * len(queries))


def sizes(store):
    with store.reading() as sql:
        return list(sql.execute("SELECT id, size FROM graphs ORDER BY first"))


@pytest.mark.parametrize("normalise", [True, False])
def test_recall_holds_as_vectors_come_and_go(store, normalise):
    queries = draw(60, normalise=normalise, seed=1)
    add(store, draw(6500, normalise=normalise, seed=2))
    built = sizes(store)
    assert [size for _, size in built] == [4096, 2404]
    assert recall(store, queries) >= 0.98

    add(store, draw(300, normalise=normalise, seed=3), start=6500)
    assert sizes(store) == built
    assert recall(store, queries) >= 0.98

    for every, rebuilt in ((13, False), (3, True)):
        with store.writing() as sql:
            sql.execute("INSERT INTO loosened SELECT id FROM vectors WHERE id % ? = 0", (every,))
            vectors.sweep(sql)
        list(graphs.tend(store, store.neighbours.sound))
        store.neighbours = neighbours.Neighbours()
        assert (sizes(store) != built) == rebuilt
        assert recall(store, queries) >= 0.98


@pytest.mark.parametrize(
    "harm", ["UPDATE graphs SET links = zeroblob(999) WHERE id = 1", "DELETE FROM graphs WHERE id = 1"]
)
def test_a_damaged_or_missing_graph_is_bypassed_and_then_rebuilt(store, harm):
    add(store, draw(6500, normalise=True, seed=2))
    with store.writing() as sql:
        sql.execute(harm)
    assert recall(store, draw(30, normalise=True, seed=1)) >= 0.98

    list(graphs.tend(store, store.neighbours.sound))
    assert sizes(store) == [(3, 4096), (2, 2404)]


@pytest.mark.parametrize("normalise", [True, False])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.9])
def test_recall_holds_under_a_filter(store, monkeypatch, normalise, share):
    monkeypatch.setattr(neighbours, "EXACT_BELOW", 100)
    points = draw(5000, normalise=normalise, seed=2)
    add(store, points)
    store.neighbours.load(store)
    among = np.pad(np.random.default_rng(3).random(len(points)) < share, 1)
    found = []
    with store.reading() as sql:
        for query in draw(40, normalise=normalise, seed=1):
            near = store.neighbours.nearest_among(sql, query, 200, among)[0]
            assert among[near].all()
            exact = np.argsort(-np.where(among[1:-1], points @ query, -np.inf))[:10] + 1
            found += np.isin(exact, near[:12]).tolist()
    assert np.mean(found) >= 0.98


def test_a_single_search_of_a_large_index_is_exact_and_loads_no_graph(store, monkeypatch):
    monkeypatch.setattr(neighbours, "SLOW_TO_LOAD", 4000)
    add(store, points := draw(5000, normalise=False, seed=2))
    monkeypatch.delattr(neighbours, "Graph")
    store.neighbours.once = True
    store.neighbours.load(store)
    among = np.pad(np.arange(len(points)) % 5 > 0, 1)
    with store.reading() as sql:
        for query in draw(10, normalise=False, seed=1):
            exact = np.argsort(-points.astype(np.float16).astype(np.float32) @ query) + 1
            assert set(store.neighbours.nearest(sql, query, 50)[0]) == set(exact[:50])
            assert set(store.neighbours.nearest_among(sql, query, 50, among)[0]) == set(
                exact[among[exact]][:50]
            )


def test_every_finite_half_is_unpacked_exactly():
    halves = np.arange(1 << 16, dtype="<u2").view("<f2")
    halves = halves[np.isfinite(halves)]
    assert vectors.unpacked([(1, halves.tobytes())])[1].tobytes() == halves.astype(np.float32).tobytes()


def test_a_graph_holds_no_vector(store):
    points = draw(2100, normalise=True, seed=2)
    add(store, points)
    with store.reading() as sql:
        links = sql.execute("SELECT links FROM graphs").get
    half = points[7].astype("<f2")
    assert half.tobytes() not in links
    assert half.astype(np.float32).tobytes() not in links
