"""The part of one index that a search covers, and the passages in it that a query allows."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from localhyde.documents.model import Unsearched
from localhyde.search.listing import Listing
from localhyde.search.query import Restriction
from localhyde.search.results import Coverage
from localhyde.store import contents, vectors
from localhyde.store.catalog import Mask
from localhyde.store.database import Sql, meta
from localhyde.store.store import Store

T = TypeVar("T")


@dataclass(frozen=True)
class Scope:
    store: Store
    root: Path
    """The folder that the index describes."""
    within: str = ""
    """A subfolder to keep to, as a relative path that ends with a slash."""
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict, init=False, compare=False, repr=False)

    def kept(self, name: str, version: object, make: Callable[[], T]) -> T:
        """Every keystroke and every stage of a search asks the same again. Call it inside `reading`."""
        if name not in self._kept or self._kept[name][0] != version:
            self._kept[name] = version, make()
        value: T = self._kept[name][1]
        return value

    def coverage(self) -> Coverage:
        with self.store.reading() as sql:
            return self.kept("coverage", sql.pragma("data_version"), lambda: self._coverage(sql))

    def _coverage(self, sql: Sql) -> Coverage:
        unsearched = [
            Unsearched(os.path.join(self.root, entry.path), entry.reason)  # noqa: PTH118  Ten times Path's speed.
            for entry in contents.unsearched(sql)
            if entry.path.startswith(self.within) or self.within.startswith(f"{entry.path}/")
        ]
        counts = contents.count_passages(sql), vectors.count_waiting(sql)
        return Coverage(unsearched, meta(sql, "ignored", 0), *counts, bool(meta(sql, "text complete")))

    def allowed(self, sql: Sql, restriction: Restriction) -> Mask | None:
        """By passage id, or None for all of them. The catalog must be fresh."""
        if not self.within and restriction == Restriction():
            return None
        version = restriction, self.store.catalog.version
        return self.kept("allowed", version, lambda: self._select(sql, restriction))

    def dates(self, sql: Sql, documents: NDArray[np.int32]) -> NDArray[np.float64]:
        listing = self._listing(sql)
        return listing.dates[listing.ids.searchsorted(documents)]

    def _listing(self, sql: Sql) -> Listing:
        return self.kept("listing", self.store.catalog.version, lambda: Listing(sql, self.root, self.within))

    def _select(self, sql: Sql, restriction: Restriction) -> Mask:
        catalog, phrase = self.store.catalog, self.store.keywords.phrase
        passing = self._listing(sql).passing(restriction)
        documents = np.zeros(max(catalog.documents.max(), passing.max(initial=0)) + 1, bool)
        documents[passing] = True
        for text in restriction.excluded:
            documents[catalog.documents[phrase(sql, text, exact=" " in text)]] = False
        # A document must hold every phrase, and then its passages that hold any are allowed.
        passages = np.zeros_like(catalog.alive) if restriction.phrases else catalog.alive
        for text in restriction.phrases:
            holders, holding = phrase(sql, text, exact=True), np.zeros_like(documents)
            passages[holders] = holding[catalog.documents[holders]] = True
            documents &= holding
        allowed: Mask = passages & documents.take(catalog.documents)
        return allowed
