"""Encoding SciFact abstracts, against sentence-transformers and fastembed at their best batch sizes."""

from dataclasses import replace
from itertools import islice

import numpy as np

from benchmarks.measuring import Peers, seconds, versus
from benchmarks.setting import BERT, CACHE, COLLECTIONS, checkpoint, environment, only_encoder
from localhyde.evaluation.collection import records
from localhyde.inference.loading import load_tokenizer
from localhyde.inference.placing import network_of
from localhyde.provision.export import mean_cosine

WINDOW = 256
_PASSAGES = {BERT: 32, "e5-small-v2": 96, "all-MiniLM-L6-v2": 128}
_ON_A_GPU = 4000


def _ours(name: str, count: int, device: str) -> tuple[list[str], float, np.ndarray]:
    abstracts = islice(records(COLLECTIONS / "scifact/corpus.jsonl"), count)
    texts, vectors = [f"{title} {text}" for _, title, text in abstracts], []
    with only_encoder(name) as model, environment(LOCALHYDE_DEVICE=device):
        network = network_of(replace(model, card=replace(model.card, window=WINDOW)), load_tokenizer(model))
    network.run(texts[:2])
    return texts, len(texts) / seconds(lambda: vectors.extend(network.run(texts))), np.array(vectors)


def encoding(peers: Peers) -> None:
    for name, count in _PASSAGES.items():
        texts, rate, vectors = _ours(name, count, "cpu")
        request = {"checkpoint": checkpoint(name), "window": WINDOW, "texts": texts}
        replies = {
            f"fastembed {form}": peers(
                "encoders", "fastembed", cache=CACHE / "exports" / name, form=form, **request
            )
            for form in ("fp32", "int8")
        }
        if name == BERT:
            replies["sentence-transformers"] = peers(
                "encoders", "sentence_transformers", device="cpu", **request
            )
        exact = np.array(replies["fastembed fp32"]["vectors"])
        print(f"{name}: localhyde's mean cosine to fp32 is {mean_cosine(vectors, exact):.4f}")
        for peer, reply in replies.items():
            target = None if "int8" in peer else 2.3 if name == BERT else 2
            label = f"{peer} (cosine {mean_cosine(np.array(reply['vectors']), exact):.4f})"
            versus(f"Encoding, {name}", label, reply["rate"], rate, target, "passages/s")


def gpu(peers: Peers) -> None:
    """Needs a card that both can use, so it is run only when it is named."""
    for name in _PASSAGES:
        texts, rate, vectors = _ours(name, _ON_A_GPU, "gpu")
        request = {"checkpoint": checkpoint(name), "window": WINDOW, "texts": texts}
        reply = peers("encoders", "sentence_transformers", device="cuda", **request)
        label = f"sentence-transformers (cosine {mean_cosine(np.array(reply['vectors']), vectors):.4f})"
        versus(f"Encoding on a GPU, {name}", label, reply["rate"], rate, 1, "passages/s")
