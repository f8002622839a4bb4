"""The vectors of a search, flattened for the map."""

from collections.abc import Mapping

import numpy as np

from localhyde.store.vectors import Floats

Point = tuple[float, float]


def project(vectors: Mapping[str, Floats]) -> dict[str, Point]:
    """Onto the first two principal components, each scaled to run from 0 to 1.

    The projection is linear, so the search vector lies among the question and the hypotheses, as it does
    in the encoder's own space.
    """
    matrix = np.array(list(vectors.values()), np.float64)
    matrix -= matrix.mean(axis=0)
    values, axes = np.linalg.eigh(np.einsum("ik,jk->ij", matrix, matrix))
    plane = np.full((len(matrix), 2), 0.5)
    for column, (value, axis) in enumerate(zip(values[:-3:-1], axes.T[:-3:-1], strict=True)):
        if value > 1e-9:
            # The sign of a component is arbitrary. Fixing it keeps the first point at the top left.
            axis = -axis if axis[0] > 0 else axis
            plane[:, column] = (axis - axis.min()) / np.ptp(axis)
    return {name: (float(x), float(y)) for name, (x, y) in zip(vectors, plane, strict=True)}
