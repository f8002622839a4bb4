"""One update of an index, from the walk to the last vector."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from localhyde.errors import IndexBusyError, ProtectionChoiceError
from localhyde.indexing import fences, volumes
from localhyde.indexing.embedding import embed
from localhyde.indexing.shortcut import survey_of_files
from localhyde.indexing.text import update_text
from localhyde.inference.installed import Model
from localhyde.paths import indexes_home
from localhyde.progress import Progress, Reporter
from localhyde.store import contents, erasing, labels
from localhyde.store.store import Store


@dataclass(frozen=True)
class Update:
    read: int
    """Files that were new or changed."""
    removed: int
    embedded: int
    """Passages that went through the encoder."""


def update(
    store: Store,
    folder: Path,
    encoder: Model | None,
    report: Reporter,
    seconds: float | None,
    changed: Collection[Path] = (),
) -> Update:
    """Text and terms always run to the end; `seconds` limits the embedding.

    `changed` says that nothing else has, which can spare a walk of the folder.
    """
    with store.sole_updater():
        still_there = volumes.tripwire(folder)
        _check_folder(store, folder)
        report(Progress("Looking for changes"))
        survey = (changed and survey_of_files(store, folder, changed)) or fences.survey(folder)
        changes = update_text(store, folder, survey, encoder, report, still_there)
        erased = erasing.finish(store)
        embedded = embed(store, encoder, report, seconds) if encoder else 0
        if not erased:
            finish_erasing(store)
        erasing.prepare(store)
    return Update(*changes, embedded)


def finish_erasing(store: Store) -> None:
    if not erasing.finish(store):
        raise IndexBusyError(
            "Another program is reading this index, which keeps deleted text in its journal. "
            "Close it and run `localhyde index`."
        )


def presence_of(store: Store, folder: Path) -> volumes.Presence:
    with store.reading() as sql:
        return volumes.presence(labels.label_of(folder), contents.paths(sql))


def check_plain_is_safe(folder: Path) -> None:
    """Raise unless a plain index would be as well protected as the folder, or the user has accepted one."""
    if labels.label_of(folder).plain_allowed or not folder.is_dir():
        return
    known = labels.labels()
    for label in known:
        if label.encrypted and label.folder in folder.parents:
            raise ProtectionChoiceError(folder, f"{folder} lies in {label.folder}, whose index is encrypted.")
    for label in fences.lost_encrypted(known):
        if any(volumes.was_moved_to(label, place) for place in (folder, *folder.parents)):
            raise ProtectionChoiceError(
                folder,
                f"{folder} seems to come from {label.folder}, whose index is encrypted "
                "(`localhyde relink` takes that index along).",
            )
    if not volumes.on_one_file_system(folder, indexes_home()):
        raise ProtectionChoiceError(
            folder, f"{folder} is on another file system, and a plain index would copy its text out of it."
        )


def _check_folder(store: Store, folder: Path) -> None:
    if (state := presence_of(store, folder)) != "present":
        raise volumes.absence(folder, state)
    if not store.encrypted:  # A volume may have been mounted here since the index was opened.
        check_plain_is_safe(folder)
    record_place(folder)


def record_place(folder: Path) -> None:
    with labels.editing(folder) as label:
        label.volume, label.inode = volumes.volume_of(folder), folder.stat().st_ino
