"""Running the GPU graph: texts of like length together, padded and masked."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from localhyde.errors import DeviceError
from localhyde.inference.gpus import Gpu
from localhyde.inference.network import Floats, Network, Text
from localhyde.inference.tokenizer import Tokenizer

_SHORTEST_SHARE = 0.7
"""A batch ends at a text that is shorter than this share of its first, since the rest would be padding."""
_NEGLIGIBLE = 24


def batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Places in `lengths`, longest first. Padded, no batch of several texts has more tokens than `budget`."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lambda place: -lengths[place]):
        width = lengths[batch[0]] if batch else 0
        if width * (len(batch) + 1) > budget or lengths[place] + _NEGLIGIBLE < _SHORTEST_SHARE * width:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


class BatchedNetwork(Network):
    def __init__(self, graph: Path, tokenizer: Tokenizer, window: int, gpu: Gpu) -> None:
        super().__init__(gpu.session(graph), tokenizer, window)
        self.step, self.load = 64, 512
        self._gpu, self._running = gpu, threading.Lock()

    def _compute(self, texts: Sequence[Text]) -> Floats:
        encodings = list(self._threads.map(self._encode, texts))
        rows: dict[int, Floats] = {}
        for batch in batches([len(ids) for ids, _ in encodings], self._gpu.batch_tokens):
            ids, types, mask = np.zeros((3, len(batch), len(encodings[batch[0]][0])), np.int32)
            for row, place in enumerate(batch):
                length = len(encodings[place][0])
                ids[row, :length], types[row, :length], mask[row, :length] = *encodings[place], 1
            rows.update(
                zip(batch, self._run(ids=ids, types=types, mask=mask.astype(np.float32)), strict=True)
            )
        return np.array([rows[place] for place in range(len(texts))])

    def _run(self, **feed: np.ndarray) -> Floats:
        try:
            with self._running:
                outputs: Floats = self._session.run(None, feed)[0]
        except Exception as error:  # onnxruntime's errors share no other base.
            raise DeviceError(f"A batch failed on {self._gpu.name}: {error}. Try --device cpu.") from error
        if not np.isfinite(outputs).all():
            raise DeviceError(f"A batch came back from {self._gpu.name} as nonsense. Try --device cpu.")
        return outputs
