"""Removing what deleted passages leave behind: vectors, notes, the journal and stray copies in pages."""

from localhyde.store import notes, pages, vectors
from localhyde.store.database import set_meta
from localhyde.store.locating import journal_of
from localhyde.store.store import Store

LARGEST_REWRITTEN = 64 << 20
"""An encrypted page cannot be changed in part, so an encrypted index up to this size is written afresh."""
_TRIES = 5


def finish(store: Store, wait: float = 10) -> bool:
    """False if a reader kept the journal from being emptied. The mark then stays for the next try."""
    if not store.get("to erase"):
        return True
    with store.writing() as sql:
        vectors.sweep(sql)
        notes.drop_orphans(sql)
    if store.encrypted and store.path.stat().st_size <= LARGEST_REWRITTEN:
        store.vacuum()
    for _ in range(_TRIES):
        if not store.empty_journal(wait):
            break
        with store.writing() as sql:
            if journal_of(store.path).stat().st_size:  # A search has made a note since.
                continue
            if not store.encrypted:
                pages.zero_unused(store.path, sql.pragma("page_size"))
                sql.release_memory()  # A cached page would bring its stray bytes back.
            set_meta(sql, "to erase", False)
            return True
    return False
