"""Removing what deleted passages leave behind: vectors, notes, the journal and stray copies in pages."""

from localhyde.store import judgements, notes, pages, vectors
from localhyde.store.database import set_meta
from localhyde.store.locating import journal_of
from localhyde.store.store import Store

LARGEST_REWRITTEN = 64 << 20
"""An encrypted page cannot be changed in part, so an encrypted index up to this size is written afresh."""
_TRIES = 5
_MANY_PAGES = 20_000


def finish(store: Store, wait: float = 10) -> bool:
    """False if a reader kept the journal from being emptied. The mark then stays for the next try."""
    if not store.get("to erase"):
        return True
    with store.writing() as sql:
        vectors.sweep(sql)
        judgements.settle(sql)
        notes.drop_orphans(sql)
    if store.encrypted and store.path.stat().st_size <= LARGEST_REWRITTEN:
        store.vacuum()
    return _scrub(store, wait, erased=True)


def prepare(store: Store) -> None:
    """After much writing, do now what would make the next erasure slow."""
    with store.reading() as sql:
        due = not store.encrypted and pages.count_touched(sql) > _MANY_PAGES
    if due:
        _scrub(store, 0, erased=False)


def _scrub(store: Store, wait: float, erased: bool) -> bool:
    for _ in range(_TRIES):
        if not store.empty_journal(wait):
            break
        with store.writing() as sql:
            if journal_of(store.path).stat().st_size:  # A search has made a note since.
                continue
            if not store.encrypted:
                pages.zero_unused(sql, store.path)
            if erased:
                set_meta(sql, "to erase", False)
            return True
    return False
