"""Zeroing the unused middle of b-tree pages.

When SQLite moves rows to a neighbouring page, it leaves their old bytes between the cell pointers and the
cells. `secure_delete` later zeroes a deleted row, but not that copy. Nothing reads these bytes, so
overwriting them in a plain file is safe beside readers, and at whatever moment it is cut short.
"""

import struct
from pathlib import Path

import apsw

_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a page's first byte. Other pages start with a page number, whose first byte is then below 2."""
_MOST_PAGES = 2 << 24
_READ_SIZE = 1 << 16


def zero_unused(path: Path, page_size: int) -> None:
    """The caller holds the write lock, and the journal is empty."""
    # Opened through SQLite, since closing a file of our own would drop this process's locks on it.
    file = apsw.VFSFile("", str(path), [apsw.SQLITE_OPEN_MAIN_DB | apsw.SQLITE_OPEN_READWRITE, 0])
    try:
        size = file.xFileSize()
        if size >= _MOST_PAGES * page_size:
            return
        for offset in range(page_size, size, _READ_SIZE):  # The first page holds only the schema.
            pages = file.xRead(min(_READ_SIZE, size - offset), offset)
            for page in range(0, len(pages), page_size):
                if header := _HEADER_SIZES.get(pages[page]):
                    cells, content = struct.unpack_from(">HH", pages, page + 3)
                    start, end = page + header + 2 * cells, page + min(content, page_size)
                    if start < end and pages[start:end] != (zeros := bytes(end - start)):
                        file.xWrite(zeros, offset + start)
        file.xSync(apsw.SQLITE_SYNC_NORMAL)
    finally:
        file.xClose()
