"""One HNSW graph: building it, and storing its links apart from its vectors."""

import io
import json
from collections.abc import Iterable
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from localhyde.cores import usable_cores
from localhyde.store.catalog import Ids, Mask
from localhyde.store.sketch import Sketches
from localhyde.store.vectors import Floats, Found
from localhyde.turns import give_way

_LINKS = 24
_BUILD_BREADTH = 80
_SEARCH_BREADTH = 200
_STEP = 1024


def _linked(ids: Ids, vectors: Floats, links: int) -> tuple[dict[str, Any], NDArray[np.int8]]:
    """hnswlib's state, and apart from it a row of bytes for each node: neighbours, vector, id."""
    graph = hnswlib.Index("ip", vectors.shape[1])
    graph.init_index(len(ids), M=links, ef_construction=_BUILD_BREADTH)
    for start in range(0, len(ids), _STEP):
        give_way()
        graph.add_items(vectors[start : start + _STEP], ids[start : start + _STEP], usable_cores())
    state = graph.__getstate__()[0]
    return state, state.pop("data_level0").reshape(len(ids), -1)


def _add_links_by_direction(state: dict[str, Any], nodes: NDArray[np.int8], vectors: Floats) -> None:
    """Where lengths differ, every node links to the same few long vectors, and many cannot be reached.

    So each node gives up to half of its places to its neighbours by direction from the centre.
    """
    directions = vectors - vectors.mean(axis=0)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-9)
    # Threads add nodes in any order, so the second graph is labelled with the first one's node numbers.
    order = np.argsort(nodes[:, state["label_offset"] :].view(np.int64).ravel())
    second, others = _linked(order, directions, _LINKS // 2)
    numbers = others[:, second["label_offset"] :].view(np.int64).ravel()
    theirs = others[np.argsort(numbers), : second["offset_data"]].view(np.uint32)
    ours, places = nodes[:, : state["offset_data"]].view(np.uint32), np.arange(2 * _LINKS)
    used = np.hstack([places[:_LINKS] < theirs[:, :1], places < ours[:, :1]])  # A row starts with its count.
    both = np.hstack([numbers.take(theirs[:, 1:], mode="clip"), ours[:, 1:]])
    ours[:, 1:] = np.take_along_axis(both, np.argsort(~used, axis=1, kind="stable")[:, : 2 * _LINKS], axis=1)
    ours[:, 0] = used.sum(axis=1).clip(max=2 * _LINKS)


def build(ids: Ids, vectors: Floats) -> bytes:
    """`ids` ascend."""
    state, nodes = _linked(ids, vectors, _LINKS)
    if np.ptp(lengths := np.linalg.norm(vectors, axis=1)) > 0.01 * lengths.max():
        _add_links_by_direction(state, nodes, vectors)
    arrays = {key: state.pop(key) for key in list(state) if isinstance(state[key], np.ndarray)}
    file = io.BytesIO()
    np.savez(
        file,
        settings=json.dumps(state),
        neighbours=nodes[:, : state["offset_data"]],
        labels=nodes[:, state["label_offset"] :],
        **arrays,
    )
    return file.getvalue()


class Graph:
    def __init__(self, links: bytes, batches: Iterable[Found]) -> None:
        """`batches` hold its vectors by id, less those that were deleted since it was built."""
        state: dict[str, Any] = dict(np.load(io.BytesIO(links), allow_pickle=False))
        state.update(json.loads(str(state.pop("settings"))))
        start, end, labels = state["offset_data"], state["label_offset"], state.pop("labels")
        nodes = np.zeros((len(labels), end + labels.shape[1]), np.int8)
        nodes[:, :start], nodes[:, end:] = state.pop("neighbours"), labels
        self._ids, vectors = labels.view(np.int64).ravel(), nodes[:, start:end].view(np.float32)
        order, alive = np.argsort(self._ids), np.zeros(len(nodes), bool)
        ascending = self._ids[order]
        for ids, matrix in batches:
            rows = order[np.searchsorted(ascending, ids)]
            vectors[rows], alive[rows] = matrix, True
        # A deleted vector's node still carries traffic, so it stands amid its living neighbours.
        for node in np.flatnonzero(~alive):
            count, *around = nodes[node, :start].view(np.uint32).tolist()
            if living := [other for other in around[:count] if alive[other]]:
                vectors[node] = vectors[living].mean(axis=0)
        self._sketches = Sketches(vectors)
        self._graph = hnswlib.Index({**state, "data_level0": nodes.ravel(), "ef": _SEARCH_BREADTH})

    def nearest(self, vector: Floats, count: int) -> Found | None:
        """Ids and inner products, or None if that many nodes cannot be reached."""
        try:
            ids, distances = self._graph.knn_query(vector, min(count, len(self._ids)), num_threads=1)
        except RuntimeError:
            return None
        return ids[0].astype(np.int64), 1 - distances[0]

    def estimates(self, vector: Floats, among: Mask) -> Found:
        """Ids and rough inner products of all its vectors that a mask by id allows."""
        rows = np.flatnonzero(among.take(self._ids, mode="clip"))
        return self._ids.take(rows), self._sketches.estimates(vector, rows)
