"""The HNSW graphs against exact search."""

import numpy as np
import pytest

from localhyde.store import vectors
from localhyde.store.database import bump
from localhyde.store.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "LARGEST_GRAPH", 4096)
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
    list(vectors.tend_graphs(store))


def recall(store, queries):
    with store.reading() as sql:
        ids, halves = zip(*sql.execute("SELECT id, half FROM vectors"), strict=True)
        ids, matrix = np.array(ids), np.array([np.frombuffer(half, "<f2") for half in halves], np.float32)
        found = 0
        for query in queries:
            near = store.vectors.nearest(sql, query, 20)[0]
            found += len(set(near[np.isin(near, ids)][:10]) & set(ids[np.argsort(-matrix @ query)[:10]]))
    return found / (10 * len(queries))


def graphs(store):
    with store.reading() as sql:
        return list(sql.execute("SELECT id, size FROM graphs ORDER BY first"))


@pytest.mark.parametrize("normalise", [True, False])
def test_recall_holds_as_vectors_come_and_go(store, normalise):
    queries = draw(60, normalise=normalise, seed=1)
    add(store, draw(6500, normalise=normalise, seed=2))
    built = graphs(store)
    assert [size for _, size in built] == [4096, 2404]
    assert recall(store, queries) >= 0.98

    add(store, draw(300, normalise=normalise, seed=3), start=6500)
    assert graphs(store) == built
    assert recall(store, queries) >= 0.98

    for every, rebuilt in ((13, False), (3, True)):
        with store.writing() as sql:
            sql.execute("DELETE FROM vectors WHERE id % ? = 0", (every,))
            bump(sql, "vector deletions")
        list(vectors.tend_graphs(store))
        store.vectors = vectors.Vectors()
        assert (graphs(store) != built) == rebuilt
        assert recall(store, queries) >= 0.98


@pytest.mark.parametrize(
    "harm", ["UPDATE graphs SET links = zeroblob(999) WHERE id = 1", "DELETE FROM graphs WHERE id = 1"]
)
def test_a_damaged_or_missing_graph_is_bypassed_and_then_rebuilt(store, harm):
    add(store, draw(6500, normalise=True, seed=2))
    with store.writing() as sql:
        sql.execute(harm)
    assert recall(store, draw(30, normalise=True, seed=1)) >= 0.98

    list(vectors.tend_graphs(store))
    assert graphs(store) == [(3, 4096), (2, 2404)]


def test_a_graph_holds_no_vector(store):
    points = draw(2100, normalise=True, seed=2)
    add(store, points)
    with store.reading() as sql:
        links = sql.execute("SELECT links FROM graphs").get
    half = points[7].astype("<f2")
    assert half.tobytes() not in links
    assert half.astype(np.float32).tobytes() not in links
