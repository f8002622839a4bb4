"""One HNSW graph: building it, and storing its links apart from its vectors."""

import io
import json
from typing import Any

import hnswlib
import numpy as np
from numpy.typing import NDArray

from localhyde.cores import usable_cores

_LINKS = 24
_BUILD_BREADTH = 160
_SEARCH_BREADTH = 200


def build(ids: NDArray[np.int64], vectors: NDArray[np.float32]) -> bytes:
    graph = hnswlib.Index("ip", vectors.shape[1])
    graph.init_index(len(ids), M=_LINKS, ef_construction=_BUILD_BREADTH)
    graph.add_items(vectors, ids, num_threads=usable_cores())
    state = graph.__getstate__()[0]
    nodes = state.pop("data_level0").reshape(len(ids), -1)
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
    def __init__(self, links: bytes, ids: NDArray[np.int64], vectors: NDArray[np.float32]) -> None:
        """`ids` ascend, and lack those that were deleted since the graph was built."""
        state: dict[str, Any] = dict(np.load(io.BytesIO(links), allow_pickle=False))
        state.update(json.loads(str(state.pop("settings"))))
        neighbours, labels = state.pop("neighbours"), state.pop("labels")
        wanted = labels.view(np.int64).ravel()
        rows = np.searchsorted(ids, wanted).clip(max=len(ids) - 1)
        placed, alive = vectors[rows], ids[rows] == wanted
        # A deleted vector's node still carries traffic, so it stands amid its living neighbours.
        for node in np.flatnonzero(~alive):
            count, *around = neighbours[node].view(np.uint32).tolist()
            living = [other for other in around[:count] if alive[other]]
            placed[node] = placed[living].mean(axis=0) if living else 0
        state["data_level0"] = np.hstack([neighbours, placed.view(np.int8), labels]).ravel()
        self._graph = hnswlib.Index({**state, "ef": _SEARCH_BREADTH})
        self._size = len(wanted)

    def nearest(
        self, vector: NDArray[np.float32], count: int
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]] | None:
        """Ids and inner products, or None if that many nodes cannot be reached."""
        try:
            ids, distances = self._graph.knn_query(vector, min(count, self._size), num_threads=1)
        except RuntimeError:
            return None
        return ids[0].astype(np.int64), 1 - distances[0]
