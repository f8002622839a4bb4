"""One ONNX graph on onnxruntime, from texts to one row of numbers each."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from localhyde.cores import usable_cores
from localhyde.inference.tokenizer import Tokenizer

Floats = NDArray[np.float32]
Text = str | tuple[str, str]
PROBE = "Can a lease be ended early?", "The tenant may end the lease with two months' written notice."


def cpu_session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # The graph is fused as it is built. The higher levels would fuse it further, into slower operators.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Network:
    """Runs one unpadded text per call, and one single-threaded call per core.

    On a CPU that beats batching, and it keeps a vector independent of its batch mates,
    which would otherwise share the scale of dynamic quantization.
    """

    def __init__(self, session: onnxruntime.InferenceSession, tokenizer: Tokenizer, window: int) -> None:
        self._session, self._tokenizer, self._window = session, tokenizer, window
        self._threads = ThreadPoolExecutor(usable_cores(), thread_name_prefix="network")
        self.step = 4 * usable_cores()
        """A number of texts that it finishes in a moment, for work that the user may cancel."""
        self.load = 12 * usable_cores()
        """A number of texts that keeps it fully busy."""
        self.memo: dict[Text, Floats] | None = None

    def _encode(self, text: Text) -> tuple[list[int], list[int]]:
        encoding = self._tokenizer.encode(text, self._window)
        return encoding.ids, encoding.type_ids

    def outputs(self, text: Text) -> list[Floats]:
        ids, types = np.array(self._encode(text), np.int32)[:, None]
        outputs: list[Floats] = self._session.run(None, {"ids": ids, "types": types})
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
