"""Where the benchmarks find their collections, and keep what is slow to make."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import platformdirs
from huggingface_hub import snapshot_download

from localhyde.evaluation.collection import judged_questions
from localhyde.inference.cards import card_named
from localhyde.inference.installed import GPU_GRAPH, Model, installed, is_installed
from localhyde.provision.install import install, sole_installer

COLLECTIONS = Path(os.environ.get("COLLECTIONS") or "../shared/collections").resolve()
CACHE = platformdirs.user_cache_path("localhyde-benchmarks")
BERT = "bert-base-uncased"
"""Contriever's architecture and tokenizer."""
E5 = "e5-small-v2"
REPOSITORIES = {
    BERT: "google-bert/bert-base-uncased",
    **{name: card_named(name).repository for name in (E5, "all-MiniLM-L6-v2")},
}


def checkpoint(name: str) -> Path:
    files = ["config.json", "tok*.json", "special_tokens_map.json", "model.safetensors"]
    return Path(snapshot_download(REPOSITORIES[name], allow_patterns=files))


@contextmanager
def environment(**variables: str | Path) -> Iterator[None]:
    before = os.environ.copy()
    os.environ.update({name: str(value) for name, value in variables.items()})
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def only_encoder(name: str) -> Iterator[Model]:
    """Inside, this is the one model that is installed. The user's own models are left alone."""
    with environment(LOCALHYDE_MODELS=CACHE / "models" / name):
        if not is_installed(name) or GPU_GRAPH not in installed(name).checksums:
            stand_in = replace(card_named("contriever"), name=BERT, published=[], files={}, fallback="")
            with sole_installer():
                install(stand_in if name == BERT else card_named(name), checkpoint(name))
        yield installed(name)


def real_questions(count: int) -> list[str]:
    """Test questions of three collections, in turn."""
    each = [judged_questions(COLLECTIONS / name, "test") for name in ("scifact", "nfcorpus", "cranfield")]
    return [judged.question for turn in zip(*each, strict=False) for judged in turn][:count]


def emptied(name: str) -> Path:
    shutil.rmtree(CACHE / name, ignore_errors=True)
    (CACHE / name).mkdir(parents=True)
    return CACHE / name
