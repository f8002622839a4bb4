"""Zeroing the unused middle of b-tree pages.

When SQLite moves rows to a neighbouring page, it leaves their old bytes between the cell pointers and the
cells. `secure_delete` later zeroes a deleted row, but not that copy. Nothing reads these bytes, so
overwriting them in a plain file is safe beside readers, and at whatever moment it is cut short.
Only a write can leave such a copy, so each transaction lists its pages, and only those are zeroed.
"""

import json
import struct
from collections.abc import Iterator
from pathlib import Path

import apsw

from localhyde.store.locating import journal_of

_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a page's first byte. Other pages start with a page number, whose first byte is then below 2."""
_MOST_PAGES = 2 << 24
_JOURNAL_HEADER = struct.Struct(">8xI4x8s8x")
_FRAME_HEADER = struct.Struct(">I4x8s8x")


def note_touched(sql: apsw.Connection, path: Path) -> None:
    """The last step of a transaction. Its pages are pushed into the journal, which then names them."""
    sql.execute("INSERT INTO terms (terms) VALUES ('flush')")
    sql.cache_flush()
    pages = json.dumps(list(set(_journalled(journal_of(path)))))
    sql.execute("INSERT OR IGNORE INTO touched SELECT value FROM json_each(?)", (pages,))


def _journalled(journal: Path) -> Iterator[int]:
    with journal.open("rb", buffering=0) as file:
        if not (header := file.read(_JOURNAL_HEADER.size)):
            return
        page_size, current = _JOURNAL_HEADER.unpack(header)
        while len(frame := file.read(_FRAME_HEADER.size)) == _FRAME_HEADER.size:
            page, salt = _FRAME_HEADER.unpack(frame)
            if salt != current and any(salt):  # Left from an earlier round. No salt means not yet committed.
                return
            yield page
            file.seek(page_size, 1)


def count_touched(sql: apsw.Connection) -> int:
    return int(sql.execute("SELECT count(*) FROM touched").get)


def zero_unused(sql: apsw.Connection, path: Path) -> None:
    """The caller holds the write lock, and the journal is empty."""
    size, count = sql.pragma("page_size"), sql.pragma("page_count")
    if count >= _MOST_PAGES:
        return
    # Opened through SQLite, since closing a file of our own would drop this process's locks on it.
    file = apsw.VFSFile("", str(path), [apsw.SQLITE_OPEN_MAIN_DB | apsw.SQLITE_OPEN_READWRITE, 0])
    try:
        # The first page holds only the schema.
        for (number,) in sql.execute("SELECT page FROM touched WHERE page BETWEEN 2 AND ?", (count,)):
            page = file.xRead(size, offset := (number - 1) * size)
            if header := _HEADER_SIZES.get(page[0]):
                cells, content = struct.unpack_from(">HH", page, 3)
                start, end = header + 2 * cells, min(content, size)
                if start < end and page[start:end] != (zeros := bytes(end - start)):
                    file.xWrite(zeros, offset + start)
        file.xSync(apsw.SQLITE_SYNC_NORMAL)
    finally:
        file.xClose()
    sql.release_memory()  # A cached page would bring its stray bytes back.
    sql.execute("DELETE FROM touched")
