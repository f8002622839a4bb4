"""The results that `tune` has kept, newest last, so that each can be undone."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from localhyde.store import judgements, vectors
from localhyde.store.database import Sql, bump, meta, set_meta
from localhyde.store.vectors import Floats

_KEY = "tunings"


def _all(sql: Sql) -> list[dict[str, Any]]:
    return list(json.loads(meta(sql, _KEY, "[]")))


def current(sql: Sql, encoder: str) -> dict[str, float]:
    kept = _all(sql)
    return dict(kept[-1]["changes"]) if kept and kept[-1]["encoder"] == encoder else {}


def familiar(sql: Sql) -> tuple[list[str], Floats]:
    rows = list(sql.execute("SELECT question, id, half FROM familiar ORDER BY question"))
    return [row[0] for row in rows], vectors.unpacked(row[1:] for row in rows)[1]


def keep(
    sql: Sql, encoder: str, changes: Mapping[str, float], questions: Sequence[str], matrix: Floats
) -> None:
    kept = [each for each in _all(sql) if each["encoder"] == encoder]
    if not kept:
        sql.execute("DELETE FROM familiar")
    sql.executemany(
        "INSERT OR IGNORE INTO familiar SELECT NULL, ?1, ?2 WHERE ?1 IN (SELECT question FROM judgements)",
        zip(questions, map(vectors.packed, matrix), strict=True),
    )
    last = sql.execute("SELECT ifnull(max(id), 0) FROM familiar").get
    _save(sql, [*kept, {"encoder": encoder, "changes": dict(changes), "last familiar": last}])


def undo(sql: Sql) -> bool:
    """False if there was nothing to undo."""
    if not (kept := _all(sql)):
        return False
    kept.pop()
    sql.execute("DELETE FROM familiar WHERE id > ?", (kept[-1]["last familiar"] if kept else 0,))
    _save(sql, kept)
    return True


def clear(sql: Sql) -> None:
    while undo(sql):
        pass


def _save(sql: Sql, kept: list[dict[str, Any]]) -> None:
    set_meta(sql, _KEY, json.dumps(kept))
    bump(sql, judgements.VERSION)
