"""The part of one index that a search covers, and the passages in it that a query allows."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from localhyde.search.query import Restriction
from localhyde.store.database import Sql, id_list, meta
from localhyde.store.keywords import Ids
from localhyde.store.store import Store
from localhyde.store.terms import fold

_SAME_TYPE = {"markdown": "md", "htm": "html", "text": "txt", "jpeg": "jpg", "tif": "tiff"}


@dataclass(frozen=True)
class Scope:
    store: Store
    root: Path
    """The folder that the index describes."""
    within: str = ""
    """A subfolder to keep to, as a relative path that ends with a slash."""
    _last: dict[object, Ids] = field(default_factory=dict, init=False, compare=False, repr=False)

    def allowed(self, sql: Sql, restriction: Restriction) -> Ids | None:
        """Ascending passage ids, or None for all of them."""
        if not self.within and restriction == Restriction():
            return None
        # Every keystroke and every stage of a search asks the same again.
        key = restriction, meta(sql, "text version")
        if key not in self._last:
            self._last.clear()
            self._last[key] = self._select(sql, restriction)
        return self._last[key]

    def _select(self, sql: Sql, restriction: Restriction) -> Ids:
        phrase = self.store.keywords.phrase
        holders = [phrase(sql, text, exact=True) for text in restriction.phrases]
        banned = {
            document
            for text in restriction.excluded
            for document in phrase(sql, text, exact=" " in text).values()
        }
        passes = self._filter(restriction)
        rows = sql.execute(
            "SELECT documents.id, path, member, type FROM documents JOIN files ON files.id = file "
            "WHERE date >= ? AND date < ?",
            (restriction.start, restriction.end),
        )
        documents = {
            key for key, path, member, kind in rows if passes(os.fsdecode(path), member, kind)
        } - banned
        if holders:
            documents.intersection_update(*(holder.values() for holder in holders))
            ids = {key for holder in holders for key, document in holder.items() if document in documents}
        else:
            statement = "SELECT id FROM passages WHERE document IN (SELECT value FROM json_each(?))"
            ids = {key for (key,) in sql.execute(statement, (id_list(documents),))}
        return np.sort(np.fromiter(ids, np.int64))

    def _filter(self, restriction: Restriction) -> Callable[[str, str, str], bool]:
        def at(patterns: tuple[str, ...], path: str, member: str) -> bool:
            inside = f"{path}/{member.replace(' > ', '/')}"
            return any(
                _matches(pattern, path, self.root) or _matches(pattern, inside, self.root)
                for pattern in patterns
            )

        def of(types: tuple[str, ...], path: str, kind: str) -> bool:
            own = kind, path.rpartition(".")[2].lower()
            return any(wanted in own or _SAME_TYPE.get(wanted) == kind for wanted in types)

        def passes(path: str, member: str, kind: str) -> bool:
            return (
                path.startswith(self.within)
                and (not restriction.paths or at(restriction.paths, path, member))
                and (not restriction.types or of(restriction.types, path, kind))
                and not (restriction.excluded_paths and at(restriction.excluded_paths, path, member))
                and not (restriction.excluded_types and of(restriction.excluded_types, path, kind))
            )

        return passes


def _matches(pattern: str, path: str, root: Path) -> bool:
    """A pattern is any part of the path, or a glob over whole names."""
    pattern = fold(pattern.removeprefix(root.as_posix()).removeprefix("./")).rstrip()
    path = f"/{fold(path)}/"
    return pattern in path or fnmatchcase(path, f"*/{pattern.strip('/')}/*")
