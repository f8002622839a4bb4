"""An open index: its database and what searches keep in memory."""

from pathlib import Path
from typing import Any

from localhyde.store import keywords
from localhyde.store.database import Database, meta, set_meta
from localhyde.store.vectors import Vectors


class Store(Database):
    """`keywords` and `vectors` are used only inside `reading`, whose lock guards their caches."""

    def __init__(self, path: Path, passphrase: str | None = None, *, alone: bool = False) -> None:
        super().__init__(path, passphrase, alone=alone)
        self.keywords = keywords.Keywords()
        self.vectors = Vectors()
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
