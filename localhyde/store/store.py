"""An open index: its database and what searches keep in memory."""

from pathlib import Path
from typing import Any

from localhyde.store import keywords
from localhyde.store.catalog import Catalog
from localhyde.store.database import Database, meta, set_meta
from localhyde.store.neighbours import Neighbours
from localhyde.store.postings import Keywords


class Store(Database):
    """`catalog`, `keywords` and `neighbours` are searched only inside `reading`, whose lock guards them."""

    def __init__(self, path: Path, passphrase: str | None = None, *, alone: bool = False) -> None:
        super().__init__(path, passphrase, alone=alone)
        self.catalog = Catalog()
        self.keywords = Keywords(self.catalog)
        self.neighbours = Neighbours()
        try:
            with self.reading() as sql:
                current = keywords.is_current(sql)
            if not current:
                with self.writing() as sql:
                    keywords.rebuild(sql)
        except BaseException:
            self.close()
            raise

    def get(self, key: str, default: Any = None) -> Any:
        with self.reading() as sql:
            return meta(sql, key, default)

    def set(self, key: str, value: Any) -> None:
        if self.get(key) != value:
            with self.writing() as sql:
                set_meta(sql, key, value)
