"""What an index holds, and what it does not."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from localhyde.indexing.encoders import encoder_for, recorded_name
from localhyde.indexing.fences import why_left_out
from localhyde.indexing.update import presence_of
from localhyde.indexing.volumes import Presence
from localhyde.inference.cards import shipped_cards
from localhyde.search.results import Coverage
from localhyde.search.scope import Scope
from localhyde.store.labels import label_of


@dataclass(frozen=True)
class Status:
    folder: Path
    index: Path
    encoder: str | None
    """The one that made its vectors, or else the one that will."""
    files: int
    documents: int
    language: str
    """The language of most of its passages, or "" when none is."""
    coverage: Coverage
    encrypted: bool
    presence: Presence
    """Whether the folder is there."""
    forgotten: int
    """How many paths stay out because of `forget`."""

    @property
    def language_notice(self) -> str | None:
        cards = shipped_cards()
        card = cards.get(self.encoder or "")
        if not card or card.knows(self.language):
            return None
        better = next(
            c for c in cards.values() if c.role == "encoder" and c.commercial and c.knows(self.language)
        )
        return (
            f"This folder is mostly in a language ({self.language}) that {card.name} does not cover. Run "
            f"`localhyde models fetch {better.name}`, "
            f"then `localhyde index FOLDER --encoder {better.name} --rebuild`."
        )

    def as_json(self) -> dict[str, Any]:
        coverage = self.coverage
        return {
            "folder": str(self.folder),
            "index": str(self.index),
            "encrypted": self.encrypted,
            "presence": self.presence,
            "encoder": self.encoder,
            "files": self.files,
            "documents": self.documents,
            "passages": coverage.passages,
            "embedded": coverage.embedded,
            "complete": coverage.complete,
            "language": self.language,
            "ignored": coverage.ignored,
            "forgotten": self.forgotten,
            "unsearched": [{"path": entry.path, "reason": entry.reason} for entry in coverage.unsearched],
        }


def status_of(scope: Scope, coverage: Coverage) -> Status:
    with scope.store.reading() as sql:
        files, documents = sql.execute(
            "SELECT count(DISTINCT file), count(*) FROM documents WHERE id IN (SELECT document FROM passages)"
        ).get
        language = sql.execute(
            "SELECT language FROM documents JOIN passages ON document = documents.id "
            "GROUP BY language HAVING count(*) * 2 > ?",
            (coverage.passages,),
        ).fetchone()
    encoder = recorded_name(scope.store) or (model.name if (model := encoder_for(scope.store)) else None)
    return Status(
        scope.root,
        scope.store.path,
        encoder,
        files,
        documents,
        language[0] if language else "",
        coverage,
        scope.store.encrypted,
        presence_of(scope.store, scope.root),
        len(label_of(scope.root).forgotten),
    )


def why(scope: Scope, relative: str) -> str:
    if reason := why_left_out(scope.root, relative):
        return f"not in the index: {reason}"
    if (scope.root / relative).is_dir():
        return "a folder that the index covers"
    with scope.store.reading() as sql:
        file = sql.execute("SELECT id FROM files WHERE path = ?", (os.fsencode(relative),)).get
        count = sql.execute(
            "SELECT count(*) FROM documents JOIN passages ON document = documents.id WHERE file = ?", (file,)
        ).get
        problems = "; ".join(
            text for (text,) in sql.execute("SELECT reason FROM unsearched WHERE file = ?", (file,))
        )
    if file is None:
        return "not in the index yet: it is newer than the last update, so run `localhyde index`"
    if not count:
        return f"not in the index: {problems or 'it holds no text'}"
    return f"in the index, as {count:,} passage{'s' * (count != 1)}" + f", except: {problems}" * bool(
        problems
    )
