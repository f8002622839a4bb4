"""Reading all of an index to find damage that no search has met yet."""

from localhyde.documents.model import Block
from localhyde.store import graphs, vectors
from localhyde.store.database import is_sound
from localhyde.store.store import Store


def check(store: Store) -> None:
    """Raise `IndexDamagedError` unless every page, link and embedded text is sound."""
    with store.reading() as sql:
        rows = sql.execute(
            "SELECT text, heading, digest FROM passages LEFT JOIN vectors ON vectors.id = vector "
            "WHERE vector IS NOT NULL"
        )
        # A plain page has no checksum, but the digest that names a vector is one for its text.
        if (
            any(vectors.digest(Block(text, heading)) != digest for text, heading, digest in rows)
            or not is_sound(sql)
            or sql.execute("PRAGMA foreign_key_check").fetchall()
        ):
            raise store.damaged()


def has_damaged_graph(store: Store) -> bool:
    with store.reading() as sql:
        return not all(graphs.links_of(sql, entry) for entry in graphs.layout(sql))
