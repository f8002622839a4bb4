"""Choosing the fastest form of a BERT model that still computes what the checkpoint does."""

import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from localhyde.errors import ModelError
from localhyde.inference.encoder import Encoder
from localhyde.inference.installed import GPU_GRAPH, GRAPH, TOKENIZER, Model
from localhyde.inference.network import PROBE, Floats, Network, Text, cpu_session
from localhyde.inference.tokenizer import Tokenizer
from localhyde.provision.bert import FORMS, FP32, Bert
from localhyde.provision.bert_gpu import gpu_graph
from localhyde.provision.checkpoint import read_json

AGREEMENT = 0.995
PUBLISHED_TOLERANCE = 0.002


def mean_cosine(ours: Floats, theirs: Floats) -> float:
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return float(np.mean(np.sum(ours * theirs, axis=1) / lengths))


def export(checkpoint: Path, model: Model, agreement: float = AGREEMENT) -> Model:
    """Fill the model's folder, and return it with the form that passed."""
    card = model.card
    bert = Bert(checkpoint, card)
    read_json(checkpoint, TOKENIZER)
    shutil.copyfile(checkpoint / TOKENIZER, model.folder / TOKENIZER)
    tokenizer = Tokenizer(model.folder / TOKENIZER)
    probes = tomllib.loads(Path(__file__).with_name("probes.toml").read_text("utf-8"))

    def inputs_from(passages: list[str]) -> Sequence[Text]:
        if card.role == "encoder":
            return [card.passage_prefix + passage for passage in passages]
        openings = [" ".join(passage.split()[:7]) for passage in passages]
        return [*zip(openings, passages, strict=True), *zip(openings[1:], passages, strict=False)]

    def results(network: Network) -> Floats:
        outputs = network.run(inputs_from(probes["check"]))
        # A reranker gives one number a pair, so its scores are compared as one vector.
        return outputs if card.role == "encoder" else (outputs - outputs.mean()).T

    exact = Network(cpu_session(bert.graph(FP32)), tokenizer, card.window)
    _check_published(Encoder(card, exact))
    expected, probe = results(exact), exact.run([PROBE])[0].tolist()
    del exact

    tapped, layers = bert.tapped_graph()
    samples = map(
        Network(cpu_session(tapped), tokenizer, card.window).outputs, inputs_from(probes["calibration"])
    )
    inputs = {
        layer: np.concatenate(rows, axis=1)[0]
        for layer, rows in zip(layers, zip(*samples, strict=True), strict=True)
    }
    del tapped, samples

    for form in FORMS:
        graph = bert.graph(form, inputs)
        measured = mean_cosine(results(Network(cpu_session(graph), tokenizer, card.window)), expected)
        if measured >= agreement:
            (model.folder / GRAPH).write_bytes(graph)
            (model.folder / GPU_GRAPH).write_bytes(gpu_graph(bert))
            return replace(model, form=form.name, agreement=measured, probe=probe)
    raise ModelError(f"{card.name} gives no usable numbers in any form. Copy the checkpoint again.")


def _check_published(encoder: Encoder) -> None:
    for pair in encoder.card.published:
        score = float(encoder.questions([pair["question"]])[0] @ encoder.passages([pair["passage"]])[0])
        if not abs(score - pair["score"]) <= PUBLISHED_TOLERANCE * max(1, abs(pair["score"])):
            raise ModelError(
                f"{encoder.card.name} scores {score:.4f} where its makers published {pair['score']}, "
                "so these are not its weights. Use another encoder."
            )
