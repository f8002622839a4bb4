"""A BERT checkpoint as an ONNX graph, built straight from its weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from localhyde.errors import ModelError
from localhyde.inference.cards import Card
from localhyde.provision import quantize
from localhyde.provision.checkpoint import Array, read_json, tensors

FUSED = "com.microsoft"


@dataclass(frozen=True)
class Form:
    """How the linear layers compute: "int8", "blocks" or "fp32"."""

    name: str
    most: str
    feed_forward_output: str
    """Its input has the largest outliers, so it is the first to need a more exact form."""


FP32 = Form("fp32", "fp32", "fp32")
FORMS = (
    Form("int8", "int8", "int8"),
    Form("int8-mixed", "int8", "blocks"),
    Form("int8-blocks", "blocks", "blocks"),
    FP32,
)
"""Fastest first."""


class Bert:
    def __init__(self, folder: Path, card: Card) -> None:
        self.card = card
        self.config = read_json(folder, "config.json")
        supported = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
        for key, value in supported.items():
            if self.config.get(key, value) != value:
                raise ModelError(
                    f"{folder} has {key} {self.config[key]!r}, which cannot be exported. Use a BERT model."
                )
        self.weights = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): array.astype(
                np.float32
            )
            for name, array in tensors(folder)
        }

    def graph(self, form: Form, inputs: Mapping[str, Array] | None = None) -> bytes:
        """`inputs` holds sample input rows of each linear layer, which quantization is fitted to."""
        graph = Graph(self, form, inputs or {})
        return graph.serialise([graph.output])

    def tapped_graph(self) -> tuple[bytes, list[str]]:
        """An fp32 graph that outputs the input of each linear layer, and the names of those layers."""
        graph = Graph(self, FP32, {})
        return graph.serialise(list(graph.taps.values())), list(graph.taps)


def _pools_by_mean(card: Card) -> bool:
    return card.role == "encoder" and card.pooling == "mean"


class Graph:
    """For a CPU: one text at a time, with those of onnxruntime's fused operators that are quicker."""

    INPUTS: ClassVar[dict[str, int]] = {"ids": TensorProto.INT32, "types": TensorProto.INT32}
    TEXTS: ClassVar[int | str] = 1

    def __init__(self, bert: Bert, form: Form, inputs: Mapping[str, Array]) -> None:
        self._weights, self._config = bert.weights, bert.config
        self._form, self._inputs = form, inputs
        self._epsilon = float(bert.config.get("layer_norm_eps", 1e-12))
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self.taps: dict[str, str] = {}
        try:
            state, layers = self._embeddings(), bert.config["num_hidden_layers"]
            for layer in range(layers):
                rest_unread = layer == layers - 1 and not _pools_by_mean(bert.card)
                state = self._layer(state, f"encoder.layer.{layer}.", first_token_only=rest_unread)
            self.output = self._head(state, bert.card)
        except KeyError as error:
            raise ModelError(f"The checkpoint lacks {error}. Use a whole BERT checkpoint.") from error

    def serialise(self, outputs: list[str]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "bert",
            [
                helper.make_tensor_value_info(name, kind, [self.TEXTS, "tokens"])
                for name, kind in self.INPUTS.items()
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=9).SerializeToString())

    def _node(self, operator: str, *inputs: str | Array, results: int = 1, **attributes: Any) -> list[str]:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
                value = self._constants[-1].name
            names.append(value)
        outputs = [f"value{len(self._nodes)}.{result}" for result in range(results)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def _op(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        return self._node(operator, *inputs, **attributes)[0]

    def _pair(self, name: str) -> tuple[Array, Array]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _embeddings(self) -> str:
        def table(kind: str) -> Array:
            return self._weights[f"embeddings.{kind}_embeddings.weight"]

        words = self._words(table("word"))
        length = self._op("Shape", "ids", start=1)
        positions = self._op("Slice", table("position"), np.array([0]), length)
        rest = self._op("Add", self._op("Gather", table("token_type"), "types"), positions)
        return self._add_and_normalise(words, rest, "embeddings")

    def _words(self, table: Array) -> str:
        # Half precision halves the largest tensor and the time to load it; only looked-up rows are widened.
        stored = table.astype(np.float32 if self._form is FP32 else np.float16)
        return self._op("Cast", self._op("Gather", stored, "ids"), to=TensorProto.FLOAT)

    def _add_and_normalise(self, state: str, skipped: str, name: str) -> str:
        # onnxruntime's fused SkipLayerNormalization is not vectorised, and takes six times as long.
        total = self._op("Add", state, skipped)
        return self._op("LayerNormalization", total, *self._pair(f"{name}.LayerNorm"), epsilon=self._epsilon)

    def _layer(self, state: str, layer: str, *, first_token_only: bool) -> str:
        most = self._form.most
        projections = [f"{layer}attention.self.{part}" for part in ("query", "key", "value")]
        query, key, value = self._node("Split", self._linear(state, most, *projections), results=3, axis=-1)
        if first_token_only:
            query, state = (self._op("Gather", rows, np.array([0]), axis=1) for rows in (query, state))
        attended = self._linear(self._attention(query, key, value), most, f"{layer}attention.output.dense")
        state = self._add_and_normalise(attended, state, f"{layer}attention.output")
        wide = self._gelu(self._linear(state, most, f"{layer}intermediate.dense"))
        narrow = self._linear(wide, self._form.feed_forward_output, f"{layer}output.dense")
        return self._add_and_normalise(narrow, state, f"{layer}output")

    def _attention(self, query: str, key: str, value: str) -> str:
        heads = self._config["num_attention_heads"]
        return self._op("MultiHeadAttention", query, key, value, num_heads=heads, domain=FUSED)

    def _gelu(self, state: str) -> str:
        # The tanh form is quicker, and its error is far below that of int8.
        return self._op("Gelu" if self._form is FP32 else "FastGelu", state, domain=FUSED)

    def _mean(self, state: str) -> str:
        return self._op("ReduceMean", state, axes=[1], keepdims=0)

    def _unit(self, rows: str) -> str:
        return self._op("LpNormalization", rows)

    def _matrix(self, weight: Array) -> str | Array:
        return weight

    def _linear(self, state: str, kind: str, *names: str) -> str:
        """One matrix product for all the named layers, which share their input."""
        weight, bias = (np.concatenate(arrays) for arrays in zip(*map(self._pair, names), strict=True))
        if names[0].startswith("encoder."):
            self.taps[names[0]] = state
        if kind == "int8":
            gains, numbers, scales, bias = quantize.int8(weight, bias, self._inputs[names[0]])
            state = self._op("Mul", state, gains)
            return self._op("DynamicQuantizeMatMul", state, numbers, scales, "", bias, domain=FUSED)
        if kind == "blocks":
            numbers, scales = quantize.blocks(weight)
            shape = {"N": weight.shape[0], "K": weight.shape[1], "block_size": quantize.BLOCK}
            product = self._op(
                "MatMulNBits", state, numbers, scales, bits=8, accuracy_level=4, domain=FUSED, **shape
            )
        else:
            product = self._op("MatMul", state, self._matrix(weight.T))
        return self._op("Add", product, bias)

    def _head(self, state: str, card: Card) -> str:
        pooled = self._mean(state) if _pools_by_mean(card) else self._op("Gather", state, np.array(0), axis=1)
        if card.role == "reranker":
            pooled = self._op("Tanh", self._linear(pooled, "fp32", "pooler.dense"))
            return self._linear(pooled, "fp32", "classifier")
        return self._unit(pooled) if card.normalise else pooled
