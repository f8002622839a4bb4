"""ONNX export: against an independent export, in every form, and along Contriever's whole path."""

import os
import pickle
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import load_file

import localhyde
from localhyde.errors import ModelError
from localhyde.inference.cards import card_named
from localhyde.inference.installed import Model, chosen, installed_names
from localhyde.inference.loading import load_encoder, load_reranker, load_tokenizer
from localhyde.inference.network import Network, cpu_session
from localhyde.inference.tokenizer import Tokenizer
from localhyde.provision.bert import FP32, Bert
from localhyde.provision.checkpoint import tensors
from localhyde.provision.export import export, mean_cosine
from localhyde.provision.install import add, install, sole_installer
from tests.checkpoints import checkpoint, torch_save
from tests.conftest import ENCODER, SAMPLE, WRITER, names

TEXTS = [path.read_text("utf-8") for path in sorted(SAMPLE.glob("*/*"))]


@pytest.fixture(scope="module")
def minilm():
    card = card_named(ENCODER)
    return checkpoint(card.repository, revision=card.revision)


def reference_vectors(graph, tokenizer, texts):
    session = onnxruntime.InferenceSession(graph)
    rows = []
    for text in texts:
        ids = np.array([tokenizer.encode(text, 256).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        rows.append(session.run(None, feed)[0][0].mean(axis=0))
    return np.array(rows)


def test_our_export_agrees_with_an_independent_one(models, minilm):
    model = chosen("encoder")
    graph = checkpoint("Xenova/all-MiniLM-L6-v2", ["onnx/model.onnx"]) / "onnx/model.onnx"
    theirs = reference_vectors(graph, load_tokenizer(model), TEXTS)
    exact = Network(cpu_session(Bert(minilm, model.card).graph(FP32)), load_tokenizer(model), 256)

    assert mean_cosine(exact.run(TEXTS), theirs) > 0.99999
    assert mean_cosine(load_encoder(model).passages(TEXTS), theirs) > 0.99
    assert model.form != "fp32"
    assert model.agreement >= 0.995


def test_a_vector_does_not_depend_on_its_batch(models):
    encoder = load_encoder(chosen("encoder"))
    assert np.array_equal(encoder.passages(TEXTS)[3], encoder.passages(TEXTS[3:4])[0])


def test_a_form_that_fails_the_check_gives_way_to_a_more_exact_one(minilm, tmp_path):
    draft = Model(card_named(ENCODER), tmp_path, "", "")
    assert export(minilm, draft, agreement=0.9984).form in ("int8-mixed", "int8-blocks")
    assert export(minilm, draft, agreement=0.99999).form == "fp32"


def test_the_reranker_prefers_the_answer(models):
    passages = [
        "Berlin is known for its museums.",
        "Berlin has 3.5 million inhabitants.",
        "Cats sleep a lot.",
    ]
    near, answer, far = load_reranker(chosen("reranker")).scores("How many people live in Berlin?", passages)
    assert answer > 0 > near > far


def test_the_reranker_gives_its_published_scores_though_the_last_layer_computes_one_token(models):
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = load_reranker(chosen("reranker")).scores("How many people live in Berlin?", passages)
    assert scores == pytest.approx([8.607, -4.320], abs=0.3)


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with zipfile.ZipFile(tmp_path / "pytorch_model.bin", "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps(Payload()))
    with pytest.raises(ModelError, match="cannot be read safely"):
        list(tensors(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_contrievers_path_from_export_to_auto(prepared_models, isolated, sample, tmp_path):
    """bert-base-uncased stands in: the same architecture, tokenizer and file layout, but other weights."""
    bert, folder = checkpoint("google-bert/bert-base-uncased"), tmp_path / "contriever"
    shutil.copytree(bert, folder, ignore=shutil.ignore_patterns("*.safetensors", ".cache"))
    weights = load_file(bert / "model.safetensors")
    state = {name.removeprefix("bert."): array for name, array in weights.items() if name.startswith("bert.")}
    torch_save({"embeddings.position_ids": np.arange(512)[None], **state}, folder / "pytorch_model.bin")

    with pytest.raises(ModelError, match=r"published 1\.0473"):
        add(folder)
    assert installed_names() == []

    card = card_named("contriever")
    exact = Network(cpu_session(Bert(bert, card).graph(FP32)), Tokenizer(bert / "tokenizer.json"), 512)
    own_scores = [
        {**pair, "score": float(np.dot(*exact.run([pair["question"], pair["passage"]])))}
        for pair in card.published
    ]
    with sole_installer():
        model = install(replace(card, published=own_scores), folder)
    (isolated / "models" / WRITER).symlink_to(prepared_models / WRITER)

    assert model.agreement >= 0.995
    assert np.linalg.norm(load_encoder(model).passages(TEXTS[:2]), axis=1).min() > 2
    with localhyde.open(sample) as index:
        index.update()
        results = index.search("Is tuition refunded after a withdrawal?", route=False)
        assert index.status().encoder == "contriever"
    assert len(results.hypotheses) == 4
    assert names(results)[0] == "academy/student-handbook.md"
