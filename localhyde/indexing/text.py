"""The first half of an update: text and terms, which make a folder searchable by keyword."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from localhyde.documents.chunking import Fits, passages
from localhyde.documents.formats import abilities
from localhyde.documents.model import Document
from localhyde.documents.pool import read_files
from localhyde.documents.walking import Signature, Survey
from localhyde.indexing.encoders import window_of
from localhyde.inference.installed import Model
from localhyde.progress import Progress, Reporter
from localhyde.store import contents, judgements
from localhyde.store.contents import Edit, FileState, StoredDocument
from localhyde.store.database import set_meta
from localhyde.store.languages import language_of
from localhyde.store.store import Store
from localhyde.turns import give_way

_COMMIT_SECONDS = 1.0
_LARGE_FILE = 1 << 20
_FEW_FILES = 100
"""An edit of no more files than this waits for no search."""
_FORBIDDEN = " forbidden"
_DOUBTFUL = " doubtful"
"""Added to a signature, so that it fits no file and the file is read again."""


class ReadFile(NamedTuple):
    path: str
    state: FileState
    documents: list[StoredDocument] | None
    problems: list[str]


class Changes(NamedTuple):
    read: int
    removed: int


def stored(document: Document, name: str, date: float, fits: Fits) -> StoredDocument:
    cut = [passage for block in document.blocks for passage in passages(block, fits)]
    language = language_of(" ".join(passage.text for passage in cut[:: len(cut) // 16 + 1]))
    date = date if document.date is None else document.date
    return StoredDocument(document.member, name, document.type, date, language, cut)


def commit(store: Store, files: Iterable[ReadFile]) -> None:
    with store.writing() as sql:
        edit = Edit(sql)
        for file in files:
            edit.put_file(*file)
        edit.finish()


def update_text(
    store: Store,
    folder: Path,
    survey: Survey,
    encoder: Model | None,
    report: Reporter,
    still_there: Callable[[], None],
) -> Changes:
    """`still_there` raises if the drive has gone, in which case missing files are not deleted ones."""
    still_there()
    surveyed_at = time.time_ns()
    fitted, able = encoder.identity if encoder else "", abilities()
    with store.reading() as sql:
        states = contents.file_states(sql, survey.only)
        left_out = contents.unsearched(sql, walk_only=True)
        judged = judgements.unindexed(sql) if survey.only is None else []

    def is_current(path: str, signature: Signature) -> bool:
        state = states.get(path)
        return (
            state is not None
            and (
                state.signature == _text(signature)
                or (state.signature == _text(signature) + _FORBIDDEN and _is_forbidden(folder / path))
            )
            and fitted in ("", state.fitted)
            and state.abilities in (None, able)
        )

    stale = [path for path, signature in survey.files.items() if not is_current(path, signature)]
    unreachable = tuple(f"{path}/" for path in survey.unreachable)
    gone = [
        path
        for path in (*states, *judged)
        if path not in survey.files and not f"{path}/".startswith(unreachable)
    ]
    if stale or gone or set(left_out) != set(survey.unsearched):
        with store.writing() as sql:
            set_meta(sql, "text complete", not (stale or gone))
            edit = Edit(sql)
            edit.put_left_out(survey.unsearched)
            # Their vectors stay until the update ends, for any file that turns out to be one of them renamed.
            for path in gone:
                edit.remove_file(path)
            edit.finish()
        if gone and stale:  # Reading may take hours, or be interrupted.
            store.empty_journal()
    if survey.only is None:
        store.set("ignored", len(survey.ignored))

    def read() -> Iterator[ReadFile]:
        # Large files go last, so that a log does not hold up the memo beside it.
        stale.sort(key=lambda path: survey.files[path].size // _LARGE_FILE)
        relative, fits = {folder / path: path for path in stale}, window_of(encoder)
        with closing(read_files(list(relative))) as readings:
            for full, reading in readings:
                path = relative[full]
                signature = survey.files[path]
                still_there()
                forbidden = reading.transient and _is_forbidden(full)
                passing = reading.transient and not forbidden
                trusted = not passing and _has_settled(signature, surveyed_at)
                documents = [
                    stored(document, _name(path, document.member), signature.mtime_ns / 1e9, fits)
                    for document in reading.documents
                ]
                seen = _text(signature) + _FORBIDDEN * forbidden
                state = FileState(
                    seen + _DOUBTFUL * (not trusted), fitted, able if reading.problems else None
                )
                if passing and path in states:  # A failing drive must not cost what it held.
                    kept = [f"{problem}; its earlier text is searched" for problem in reading.problems]
                    yield ReadFile(path, state, None, kept)
                else:
                    yield ReadFile(path, state, documents, reading.problems)

    if stale:
        _commit_as_read(store, read(), [survey.files[path].size for path in stale], report)
    store.set("text complete", True)
    return Changes(len(stale), len(gone))


def _commit_as_read(store: Store, files: Iterator[ReadFile], sizes: list[int], report: Reporter) -> None:
    report(Progress("Reading", 0, len(sizes)))
    small = sum(size < _LARGE_FILE for size in sizes)
    batch: list[ReadFile] = []
    since = time.monotonic()
    for done, file in enumerate(files, 1):
        batch.append(file)
        if done >= small or time.monotonic() - since > _COMMIT_SECONDS:
            commit(store, batch)
            batch, since = [], time.monotonic()
        report(Progress("Reading", done, len(sizes)))
        if len(sizes) > _FEW_FILES:
            give_way()


def _text(signature: Signature) -> str:
    return "{} {} {} {}".format(*signature)


def _is_forbidden(path: Path) -> bool:
    """Joining a group opens a file without changing it, so this is asked anew each time."""
    return not os.access(path, os.R_OK) and os.path.lexists(path)


def _has_settled(signature: Signature, now_ns: int) -> bool:
    """A second edit within the file system's tick would leave the signature as it is."""
    tick_ns = 20_000_000 if signature.ctime_ns % 10_000_000 else 2_000_000_000
    return abs(now_ns - signature.ctime_ns) > tick_ns


def _name(path: str, member: str) -> str:
    return f"{os.fsencode(path).decode(errors='replace')} {member}".strip()
