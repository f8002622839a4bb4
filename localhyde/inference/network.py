"""One ONNX graph on onnxruntime, from texts to one row of numbers each."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from localhyde.cores import usable_cores
from localhyde.errors import ModelError
from localhyde.inference.installed import GRAPH, Model, how_to_get
from localhyde.inference.tokenizer import Tokenizer

Floats = NDArray[np.float32]
Text = str | tuple[str, str]
PROBE = "Can a lease be ended early?", "The tenant may end the lease with two months' written notice."
_PROBE_TOLERANCE = 0.2


class Network:
    """Runs one unpadded text per call, and one single-threaded call per core.

    On a CPU that beats batching, and it keeps a vector independent of its batch mates,
    which would otherwise share the scale of dynamic quantization.
    """

    def __init__(self, graph: Path | bytes, tokenizer: Tokenizer, window: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._tokenizer = tokenizer
        self._window = window
        self._threads = ThreadPoolExecutor(usable_cores(), thread_name_prefix="network")
        self.step = 5 * usable_cores()
        """A number of texts that keeps it busy, and that it finishes in a moment."""
        self.memo: dict[Text, Floats] | None = None

    @classmethod
    def load(cls, model: Model, tokenizer: Tokenizer) -> "Network":
        network = cls(model.path(GRAPH), tokenizer, model.card.window)
        # A faulty kernel returns wrong numbers and no error.
        error = np.linalg.norm(network.run([PROBE])[0] - model.probe) / np.linalg.norm(model.probe)
        if not error <= _PROBE_TOLERANCE:
            raise ModelError(
                f"The model {model.name} computes wrong results on this machine. "
                f"Delete {model.folder} and run {how_to_get(model.name)} here."
            )
        return network

    def outputs(self, text: Text) -> list[Floats]:
        encoding = self._tokenizer.encode(text, self._window)
        feed = {"ids": np.array([encoding.ids], np.int32), "types": np.array([encoding.type_ids], np.int32)}
        outputs: list[Floats] = self._session.run(None, feed)
        return outputs

    def run(self, texts: Sequence[Text]) -> Floats:
        if (memo := self.memo) is None:
            return self._compute(texts)
        if new := [text for text in texts if text not in memo]:
            memo.update(zip(new, self._compute(new), strict=True))
        return np.array([memo[text] for text in texts])

    def _compute(self, texts: Sequence[Text]) -> Floats:
        each = map if len(texts) == 1 else self._threads.map
        return np.concatenate([outputs[0] for outputs in each(self.outputs, texts)])
