"""The SQLite file of one index: opening it, transactions, and what its failures mean."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
from filelock import FileLock, Timeout

from localhyde.errors import IndexBusyError, IndexDamagedError, StoreError

FORMAT = 1
Sql = apsw.Connection


def meta(sql: Sql, key: str, default: Any = None) -> Any:
    row = sql.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return default if row is None else row[0]


def set_meta(sql: Sql, key: str, value: Any) -> None:
    if meta(sql, key) != value:
        sql.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))


def bump(sql: Sql, counter: str) -> None:
    """Tell every reader, in any process, that what it cached under this counter is stale."""
    set_meta(sql, counter, meta(sql, counter, 0) + 1)


def id_list(ids: Iterable[int]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return f"[{','.join(map(str, ids))}]"


class Database:
    """One connection reads and one writes, so a search never waits for an update. Both are thread-safe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._read_lock, self._write_lock = threading.RLock(), threading.RLock()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # SQLite gives its journal the same permissions.
        with self._explained():
            self._writer = self._connect()
            self._prepare()
            self._reader = self._connect()

    def _connect(self) -> Sql:
        sql = apsw.Connection(str(self.path), flags=apsw.SQLITE_OPEN_READWRITE)
        sql.set_busy_timeout(60_000)
        for pragma in (
            "secure_delete = ON",
            "temp_store = MEMORY",
            "foreign_keys = ON",
            "synchronous = NORMAL",
        ):
            sql.execute(f"PRAGMA {pragma}").fetchall()
        sql.pragma("cache_size", -65536)
        return sql

    def _prepare(self) -> None:
        version = self._writer.pragma("user_version")
        if version > FORMAT:
            raise StoreError(f"The index {self.path} has the newer format {version}. Upgrade localhyde.")
        if version == 0:
            self._writer.pragma("page_size", 8192)
            self._writer.pragma("journal_mode", "wal")
            with self.writing() as sql:
                if sql.pragma("user_version") == 0:  # Another process may have been quicker.
                    sql.execute(Path(__file__).with_name("schema.sql").read_text("utf-8"))
                    sql.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        """All reads inside see the index as it was at one moment."""
        with self._read_lock, self._explained(), self._reader:
            yield self._reader

    @contextmanager
    def writing(self, wait: float = 60) -> Iterator[Sql]:
        if not self._write_lock.acquire(timeout=wait):
            raise self._busy()
        try:
            with self._explained():
                self._writer.set_busy_timeout(int(wait * 1000))
                self._writer.execute("BEGIN IMMEDIATE")
                try:
                    yield self._writer
                    self._writer.execute("COMMIT")
                finally:
                    if self._writer.in_transaction:
                        self._writer.execute("ROLLBACK")
        finally:
            self._write_lock.release()

    @contextmanager
    def sole_updater(self) -> Iterator[None]:
        lock = FileLock(self.path.with_suffix(".lock"), blocking=False, mode=0o600)
        try:
            lock.acquire()
        except Timeout as error:
            raise self._busy() from error
        try:
            yield
        finally:
            lock.release()

    def empty_journal(self) -> None:
        """Deleted text lingers in the write-ahead log until this is done."""
        with self._write_lock, self._explained():
            self._writer.set_busy_timeout(60_000)
            self._writer.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def close(self) -> None:
        with self._read_lock, self._write_lock:
            self._reader.close(True)
            self._writer.close(True)

    def _busy(self) -> IndexBusyError:
        return IndexBusyError("Another localhyde is updating this index. Wait for it to finish, or stop it.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (apsw.CorruptError, apsw.NotADBError) as error:
            raise IndexDamagedError(
                f"The index {self.path} is damaged. Run `localhyde index FOLDER --rebuild`."
            ) from error
        except apsw.BusyError as error:
            raise self._busy() from error
        except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
            raise StoreError(
                f"The index {self.path} cannot be written ({error}). "
                "Check the disk's free space and permissions; the next run resumes."
            ) from error
