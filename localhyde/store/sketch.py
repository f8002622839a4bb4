"""One bit for each number of a vector: enough to shortlist the nearest among any subset.

A graph finds what is near, whether or not a filter allows it. Sketches are scanned instead, at a cost that
does not depend on where the allowed vectors lie.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def _bits(offsets: Floats) -> NDArray[np.uint64]:
    packed = np.packbits(offsets > 0, axis=1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


class Sketches:
    """The signs of each vector's offset from their centre. Two sets of signs tell the angle between them."""

    def __init__(self, vectors: Floats) -> None:
        self._centre = vectors[:: len(vectors) // 4096 + 1].mean(axis=0)
        bits, lengths, leanings = [], [], []
        for start in range(0, len(vectors), 1024):
            offsets = vectors[start : start + 1024] - self._centre
            bits.append(_bits(offsets))
            lengths.append(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)))
            leanings.append(np.einsum("ij,j->i", offsets, self._centre))
        self._bits = np.concatenate(bits).T.copy()
        self._lengths, self._leanings = np.concatenate(lengths), np.concatenate(leanings)
        self._cosines = np.cos(np.linspace(0, np.pi, len(self._centre) + 1, dtype=np.float32))

    def estimates(self, vector: Floats, rows: NDArray[np.intp]) -> Floats:
        """Roughly the inner products with those rows."""
        along = vector @ self._centre / (self._centre @ self._centre or 1)
        across = vector - along * self._centre
        few = len(rows) * 3 < len(self._lengths)  # Picking rows costs more than comparing them.
        chosen = self._bits.take(rows, axis=1) if few else self._bits
        differing = np.zeros(chosen.shape[1], np.uint16)
        for words, word in zip(chosen, _bits(across[None])[0], strict=True):
            differing += np.bitwise_count(words ^ word)
        cosines = self._cosines.take(differing if few else differing.take(rows))
        estimates: Floats = cosines * self._lengths.take(rows) * np.linalg.norm(across)
        estimates += along * self._leanings.take(rows) + vector @ self._centre
        return estimates
