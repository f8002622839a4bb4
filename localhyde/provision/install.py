"""Preparing a model from local files, so that it appears whole or not at all."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from localhyde.errors import InputError
from localhyde.inference.cards import Card, shipped_cards
from localhyde.inference.installed import GGUF, Model, choose, installed, sha256
from localhyde.inference.writer import Writer
from localhyde.paths import models_home
from localhyde.progress import Progress, Reporter, silent
from localhyde.provision import llama_gguf
from localhyde.provision.checkpoint import read_json, weight_files
from localhyde.provision.export import export


@contextmanager
def sole_installer() -> Iterator[None]:
    models_home().mkdir(parents=True, exist_ok=True)
    with FileLock(models_home() / ".lock"):
        yield


def install(card: Card, source: Path, report: Reporter = silent) -> Model:
    """`source` is a checkpoint folder or a GGUF file. The caller is the sole installer."""
    draft, old = models_home() / ".draft", models_home() / ".replaced"
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    try:
        report(Progress(f"Reading {card.name}"))
        weights = source if source.is_file() else weight_files(source)[0]
        model = Model(card, draft, sha256(weights), "as given")
        if card.role == "writer":
            model = _prepare_writer(source, model, report)
        else:
            report(Progress(f"Exporting and checking {card.name}"))
            model = export(source, model)
        replace(model, checksums={path.name: sha256(path) for path in draft.iterdir()}).save()
        target = models_home() / card.name
        if target.exists():
            target.rename(old)
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)
    model = installed(card.name)
    for name in model.checksums:
        model.path(name)  # Records the check, so that the first search need not hash the file.
    return model


def _prepare_writer(source: Path, model: Model, report: Reporter) -> Model:
    target = model.folder / GGUF
    if source.is_file():
        Writer(source)  # Refuses a file that llama.cpp cannot chat with.
        shutil.copyfile(source, target)
        return model
    half = model.folder / "half.gguf"
    report(Progress(f"Converting {model.name}"))
    llama_gguf.convert(source, half)
    report(Progress(f"Quantizing {model.name}"))
    llama_gguf.quantize(half, target, model.card.quantization)
    half.unlink()
    Writer(target)
    return replace(model, form=model.card.quantization)


def add(source: Path, name: str | None = None, report: Reporter = silent) -> Model:
    """Prepare a local model and make it the one that plays its role."""
    source = source.expanduser().absolute()
    if not source.exists():
        raise InputError(f"{source} does not exist. Name a checkpoint folder or a GGUF file.")
    with sole_installer():
        model = install(_card_for(source, name), source, report)
        choose(model.card)
    return model


def _card_for(source: Path, name: str | None) -> Card:
    cards = shipped_cards()
    if not name and source.is_dir():
        digest = sha256(weight_files(source)[0])
        name = next((card.name for card in cards.values() if digest in card.files.values()), None)
    name = name or re.sub(r"[^\w.-]+", "-", source.name.removesuffix(".gguf")).strip(".-")
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"{name!r} cannot name a model. Give --name with letters, digits, dots and dashes.")
    card = Card(name, "writer") if source.is_file() else _card_from_checkpoint(source, name)
    if name in cards and cards[name].role != card.role:
        raise InputError(f"{source} is not the {cards[name].role} {name}. Give another --name.")
    return cards.get(name, card)


def _card_from_checkpoint(folder: Path, name: str) -> Card:
    config = read_json(folder, "config.json")
    architecture = "".join(config.get("architectures") or [])
    if "CausalLM" in architecture:
        return Card(name, "writer")
    window = min(512, config.get("max_position_embeddings", 512))
    if "SequenceClassification" in architecture:
        return Card(name, "reranker", window=window)
    pooling = "1_Pooling/config.json"  # Where sentence-transformers records it.
    first_token = (folder / pooling).exists() and read_json(folder, pooling).get("pooling_mode_cls_token")
    return Card(name, "encoder", window=window, pooling="cls" if first_token else "mean")
