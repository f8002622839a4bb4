"""One bit for each number of a vector: enough to shortlist the nearest among any subset.

A graph finds what is near, whether or not a filter allows it. Sketches are scanned instead, at a cost that
does not depend on where the allowed vectors lie.
"""

import numpy as np
from numpy.typing import NDArray

from localhyde.store.vectors import Floats

_LOUD = 0.35
"""This share of the search vector's numbers, the largest, count three times."""


def _packed(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    packed = np.packbits(bits, axis=1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


class Sketches:
    """The signs of each vector's offset from their centre, and the scale that makes them stand for it."""

    def __init__(self, vectors: Floats) -> None:
        self._centre = vectors[:: len(vectors) // 4096 + 1].mean(axis=0)
        bits, scales, leanings = [], [], []
        for start in range(0, len(vectors), 256):
            offsets = vectors[start : start + 256] - self._centre
            bits.append(_packed(offsets > 0))
            scales.append(
                np.einsum("ij,ij->i", offsets, offsets) / np.einsum("ij->i", abs(offsets)).clip(1e-9)
            )
            leanings.append(np.einsum("ij,j->i", offsets, self._centre))
        self._bits = np.concatenate(bits).T.copy()
        self._scales, self._leanings = np.concatenate(scales), np.concatenate(leanings)

    def estimates(self, vector: Floats, rows: NDArray[np.intp]) -> Floats:
        """Roughly the inner products with those rows. The part along the centre is exact."""
        along = vector @ self._centre / (self._centre @ self._centre or 1)
        across = vector - along * self._centre
        sizes = abs(across)
        loud = sizes > np.sort(sizes)[-int(_LOUD * len(sizes)) - 1]
        weights = 1 + 2 * loud
        few = len(rows) * 2 < len(self._scales)  # Picking rows costs as much as comparing them.
        chosen = self._bits.take(rows, axis=1) if few else self._bits
        signs, mask = _packed(np.stack([across > 0, loud]))[:, :, None]
        differing = chosen ^ signs
        against = np.bitwise_count(differing).sum(axis=0, dtype=np.uint16)
        differing &= mask
        against += 2 * np.bitwise_count(differing).sum(axis=0, dtype=np.uint16)
        agreement = np.float32(weights.sum()) - np.float32(2) * (against if few else against.take(rows))
        estimates: Floats = (
            agreement * self._scales.take(rows) * np.float32(sizes @ sizes / (weights @ sizes or 1))
        )
        estimates += along * self._leanings.take(rows) + vector @ self._centre
        return estimates
