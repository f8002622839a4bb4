"""One update of an index, from the walk to the last vector."""

import os
from dataclasses import dataclass
from pathlib import Path

from localhyde.documents.walking import explain, walk
from localhyde.errors import InputError
from localhyde.indexing.embedding import embed
from localhyde.indexing.text import update_text
from localhyde.inference.installed import Model
from localhyde.paths import indexes_home, models_home
from localhyde.progress import Progress, Reporter
from localhyde.store import vectors
from localhyde.store.database import set_meta
from localhyde.store.store import Store


@dataclass(frozen=True)
class Update:
    read: int
    """Files that were new or changed."""
    removed: int
    embedded: int
    """Passages that went through the encoder."""


def update(
    store: Store, folder: Path, encoder: Model | None, report: Reporter, seconds: float | None
) -> Update:
    """Text and terms always run to the end; `seconds` limits the embedding."""
    with store.sole_updater():
        report(Progress("Looking for changes"))
        _check_volume(store, folder)
        survey = walk(folder, use_ignore=store.get("use ignore", True), fences=_fences(folder))
        changes = update_text(store, folder, survey, encoder, report)
        finish_erasing(store)
        embedded = embed(store, encoder, report, seconds) if encoder else 0
    return Update(*changes, embedded)


def why_left_out(store: Store, folder: Path, relative: str) -> str | None:
    return explain(folder, relative, use_ignore=store.get("use ignore", True), fences=_fences(folder))


def finish_erasing(store: Store) -> None:
    if store.get("to erase"):
        with store.writing() as sql:
            vectors.sweep(sql)
        store.empty_journal()
        with store.writing() as sql:
            set_meta(sql, "to erase", False)


def _fences(folder: Path) -> dict[str, str]:
    homes = indexes_home(), models_home()
    return {home.relative_to(folder).as_posix(): "" for home in homes if folder in home.parents}


def _check_volume(store: Store, folder: Path) -> None:
    """An unplugged drive leaves its mount point behind, empty. That must not read as a deletion."""
    if not folder.is_dir():
        raise InputError(f"The folder {folder} is absent, and its index is kept. Reconnect it and try again.")
    mount = os.fsencode(next(place for place in (folder, *folder.parents) if place.is_mount()))
    if store.get("mount", mount) != mount and not any(folder.iterdir()):
        raise InputError(f"The drive that held {folder} is absent, and its index is kept. Reconnect it.")
    store.set("mount", mount)
