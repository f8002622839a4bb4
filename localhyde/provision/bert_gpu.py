"""The same BERT for a GPU: batches with a mask, in fp32, and of standard operators alone.

int8 is slow on a GPU, and WebGPU's fused attention has returned wrong vectors without an error.
"""

from typing import ClassVar

import numpy as np
from onnx import TensorProto

from localhyde.provision.bert import FP32, Bert, Graph
from localhyde.provision.checkpoint import Array

_FAR_BELOW = 10_000


def gpu_graph(bert: Bert) -> bytes:
    graph = _GpuGraph(bert, FP32, {})
    return graph.serialise([graph.output])


def _number(value: float) -> Array:
    return np.array(value, np.float32)


class _GpuGraph(Graph):
    INPUTS: ClassVar[dict[str, int]] = {**Graph.INPUTS, "mask": TensorProto.FLOAT}
    TEXTS = "texts"

    def _embeddings(self) -> str:
        padding = self._op("Mul", self._op("Sub", "mask", _number(1)), _number(_FAR_BELOW))
        self._padding = self._op("Unsqueeze", padding, np.array([1, 2]))
        return super()._embeddings()

    def _matrix(self, weight: Array) -> str:
        """Half the size on disk. onnxruntime widens it once, as it loads the graph."""
        return self._op("Cast", weight.astype(np.float16), to=TensorProto.FLOAT)

    def _words(self, table: Array) -> str:
        return self._op("Gather", self._matrix(table), "ids")  # Not every card can look up fp16.

    def _attention(self, query: str, key: str, value: str) -> str:
        heads, width = self._config["num_attention_heads"], self._config["hidden_size"]

        def by_head(state: str, *order: int) -> str:
            return self._op(
                "Transpose", self._op("Reshape", state, np.array([0, 0, heads, width // heads])), perm=order
            )

        scaled = self._op("Mul", query, _number((width // heads) ** -0.5))
        scores = self._op("MatMul", by_head(scaled, 0, 2, 1, 3), by_head(key, 0, 2, 3, 1))
        shares = self._op("Softmax", self._op("Add", scores, self._padding), axis=-1)
        mixed = self._op(
            "Transpose", self._op("MatMul", shares, by_head(value, 0, 2, 1, 3)), perm=(0, 2, 1, 3)
        )
        return self._op("Reshape", mixed, np.array([0, 0, width]))

    def _gelu(self, state: str) -> str:
        step = self._op("Add", self._op("Erf", self._op("Div", state, _number(2**0.5))), _number(1))
        return self._op("Mul", self._op("Mul", state, step), _number(0.5))

    def _mean(self, state: str) -> str:
        kept = self._op("Mul", state, self._op("Unsqueeze", "mask", np.array([2])))
        total = self._op("ReduceSum", kept, np.array([1]), keepdims=0)
        return self._op("Div", total, self._op("ReduceSum", "mask", np.array([1])))

    def _unit(self, rows: str) -> str:
        return self._op("Div", rows, self._op("ReduceL2", rows, axes=[1]))
