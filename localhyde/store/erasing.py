"""Removing what deleted passages leave behind: vectors, notes, keys of the keyword index, and the journal."""

from localhyde.store import vectors
from localhyde.store.database import set_meta
from localhyde.store.store import Store


def finish(store: Store) -> bool:
    """False if a reader kept the journal from being emptied. The mark then stays for the next try."""
    if not store.get("to erase"):
        return True
    with store.writing() as sql:
        vectors.sweep(sql)
    if not store.empty_journal():
        return False
    with store.writing() as sql:
        set_meta(sql, "to erase", False)
    return True
