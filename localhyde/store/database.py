"""The SQLite file of one index: opening it, transactions, and what its failures mean."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakSet

import apsw

from localhyde.errors import IndexDamagedError, IndexUnwritableError, StoreError
from localhyde.store import ciphers, locks, pages
from localhyde.store.locating import create_private

FORMAT = 2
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


def is_sound(sql: Sql) -> bool:
    # FTS5 checks itself against the layout that this connection last searched, however old that is.
    try:
        sql.execute("SELECT rowid FROM terms('a') LIMIT 1").fetchall()
        return bool(sql.execute("PRAGMA integrity_check(1)").get == "ok")
    except apsw.SQLError:  # FTS5 cannot even read its settings.
        return False


class _Connection(apsw.Connection):
    """apsw 3.54 never frees a cursor that outlives another, and each such cursor slows every later one."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI)
        self._cursors = cursors = WeakSet[apsw.Cursor]()

        def tracked(connection: apsw.Connection) -> apsw.Cursor:
            cursors.add(cursor := apsw.Cursor(connection))
            return cursor

        self.cursor_factory = tracked

    @contextmanager
    def tidying(self) -> Iterator[None]:
        """Closes the cursors that a transaction leaves."""
        try:
            yield
        finally:
            while self._cursors and not self.in_transaction:
                self._cursors.pop().close(True)


class UnreadableError(IndexDamagedError):
    """Not even the first page can be read, which is also what a wrong passphrase looks like."""


class Database:
    """One connection reads and one writes, so a search never waits for an update. Both are thread-safe."""

    def __init__(self, path: Path, passphrase: str | None = None, *, alone: bool = False) -> None:
        """`alone` says that the caller already keeps everyone else out."""
        self.path = path
        self.encrypted = passphrase is not None
        self._read_lock, self._write_lock = threading.RLock(), threading.RLock()
        with ExitStack() as held, self._explained():
            if not alone:
                held.enter_context(locks.using(path))
            create_private(path)
            self._writer = self._connect(held, passphrase)
            self._prepare()
            self._reader = self._connect(held, passphrase)
            self._held = held.pop_all()

    def _connect(self, held: ExitStack, passphrase: str | None) -> _Connection:
        sql = _Connection(self.path)
        held.callback(sql.close, True)
        sql.set_busy_timeout(60_000)
        # A file that is refused must stay as it is, with its journal.
        sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        if passphrase is not None:
            ciphers.unlock(sql, passphrase)
        try:
            version = sql.pragma("user_version")
        except (apsw.NotADBError, apsw.CorruptError) as error:
            raise UnreadableError(str(self.damaged())) from error
        if version > FORMAT:
            raise StoreError(f"The index {self.path} has the newer format {version}. Upgrade localhyde.")
        sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0)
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
        if self._writer.pragma("user_version") == 0:
            self._writer.pragma("page_size", 8192)
        if self._writer.pragma("journal_mode") != "wal":
            self._writer.pragma("journal_mode", "wal")
        if self._writer.pragma("user_version") < FORMAT:
            with self.writing() as sql:
                # Asked again, since another process may have been quicker.
                for version in range(sql.pragma("user_version") + 1, FORMAT + 1):
                    sql.execute((Path(__file__).with_name("schema") / f"{version}.sql").read_text("utf-8"))
                    sql.execute(f"PRAGMA user_version = {version}")

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        """All reads inside see the index as it was at one moment."""
        with self._read_lock, self._explained(), self._reader.tidying(), self._reader:
            try:
                yield self._reader
            except (LookupError, ValueError, TypeError, apsw.SQLError) as error:
                # Damage that SQLite reads without complaint shows as rows that are missing or make no sense.
                if not is_sound(self._reader):
                    raise self.damaged() from error
                raise

    @contextmanager
    def writing(self, wait: float = 60) -> Iterator[Sql]:
        if not self._write_lock.acquire(timeout=wait):
            raise locks.busy()
        try:
            with self._explained(), self._writer.tidying():
                self._writer.set_busy_timeout(int(wait * 1000))
                self._writer.execute("BEGIN IMMEDIATE")
                try:
                    yield self._writer
                    if not self.encrypted:
                        pages.note_touched(self._writer, self.path)
                    self._writer.execute("COMMIT")
                finally:
                    if self._writer.in_transaction:
                        self._writer.execute("ROLLBACK")
        finally:
            self._write_lock.release()

    def sole_updater(self, wait: float = 0) -> AbstractContextManager[None]:
        return locks.sole_updater(self.path, wait)

    def empty_journal(self, wait: float = 10) -> bool:
        """Deleted text lingers in the write-ahead log until this succeeds, which a reader can prevent."""
        with self._write_lock, self._explained():
            self._writer.set_busy_timeout(int(wait * 1000))
            blocked, _, _ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").get
        return not blocked

    def vacuum(self) -> None:
        with self._write_lock, self._explained():
            self._writer.set_busy_timeout(60_000)
            self._writer.execute("VACUUM")

    def copy_encrypted(self, target: Path, passphrase: str) -> None:
        with self._write_lock, self._explained():
            ciphers.copy_encrypted(self._writer, target, passphrase)

    def close(self) -> None:
        with self._read_lock, self._write_lock:
            self._held.close()

    def damaged(self) -> IndexDamagedError:
        return IndexDamagedError(f"The index {self.path} is damaged. Run `localhyde index FOLDER --rebuild`.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (apsw.CorruptError, apsw.NotADBError, UnicodeDecodeError) as error:
            raise self.damaged() from error
        except apsw.BusyError as error:
            raise locks.busy() from error
        except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
            raise IndexUnwritableError(
                f"The index {self.path} cannot be written ({error}). "
                "Check the disk's free space and permissions; the next run resumes."
            ) from error
