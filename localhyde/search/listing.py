"""The documents of an index in memory, to which filters on path, type and date are applied."""

import os
import re
from fnmatch import translate
from functools import cached_property
from pathlib import Path

import numpy as np

from localhyde.search.query import Restriction
from localhyde.store.catalog import Ids, Mask
from localhyde.store.database import Sql
from localhyde.store.terms import fold

_SAME_TYPE = {"markdown": "md", "htm": "html", "text": "txt", "jpeg": "jpg", "tif": "tiff"}


class Listing:
    def __init__(self, sql: Sql, root: Path, within: str) -> None:
        statement = """SELECT documents.id, date, path, member, type FROM documents
                       JOIN files ON files.id = file ORDER BY documents.id"""
        start = os.fsencode(within)
        rows = [row for row in sql.execute(statement) if row[2].startswith(start)]
        self.ids = np.array([row[0] for row in rows], np.int64)
        self.dates = np.array([row[1] for row in rows], np.float64)
        self._root, self._rows = root, rows

    def passing(self, restriction: Restriction) -> Ids:
        keep = (self.dates >= restriction.start) & (self.dates < restriction.end)
        for test, wanted, unwanted in (
            (self._at, restriction.paths, restriction.excluded_paths),
            (self._of, restriction.types, restriction.excluded_types),
        ):
            if wanted:
                keep &= np.any(list(map(test, wanted)), axis=0)
            for each in unwanted:
                keep &= ~test(each)
        return self.ids[keep]

    @cached_property
    def _paths(self) -> list[str]:
        return [
            fold(f"/{os.fsdecode(path)}/{member.replace(' > ', '/')}/")
            for _, _, path, member, _ in self._rows
        ]

    @cached_property
    def _types(self) -> tuple[list[tuple[str, str]], Ids]:
        """Each different pair of a type and an ending, and every document's place in that list."""
        pairs: dict[tuple[str, bytes], int] = {}
        places = [pairs.setdefault((row[4], row[2].rpartition(b".")[2]), len(pairs)) for row in self._rows]
        return [(kind, os.fsdecode(ending).lower()) for kind, ending in pairs], np.array(places, np.int64)

    def _at(self, pattern: str) -> Mask:
        """A pattern is any part of the path, or a glob over whole names."""
        pattern = fold(pattern.removeprefix(self._root.as_posix()).removeprefix("./")).rstrip()
        found = np.fromiter([pattern in path for path in self._paths], bool)
        if re.search(r"[*?[]|//", pattern):
            glob = re.compile(translate(f"*/{pattern.strip('/')}/*"))
            found |= np.fromiter(map(bool, map(glob.match, self._paths)), bool)
        return found

    def _of(self, wanted: str) -> Mask:
        pairs, places = self._types
        return np.array([wanted in pair or _SAME_TYPE.get(wanted) == pair[0] for pair in pairs], bool)[places]
