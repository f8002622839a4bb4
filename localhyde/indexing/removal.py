"""Erasing a path from an index at once, whether or not its folder can be reached."""

from localhyde.documents.model import Unsearched
from localhyde.indexing.update import finish_erasing
from localhyde.store import contents, judgements
from localhyde.store.contents import Edit
from localhyde.store.store import Store

_WAIT_SECONDS = 15


def is_under(path: str, relative: str) -> bool:
    return f"{path}/".startswith(f"{relative}/")


def holds(store: Store, relative: str) -> bool:
    with store.reading() as sql:
        named = [*contents.paths(sql), *(entry.path for entry in contents.unsearched(sql, walk_only=True))]
        named += judgements.unindexed(sql)
    return any(is_under(path, relative) for path in named)


def remove(store: Store, relative: str, report_as: Unsearched | None = None) -> int:
    """Erase a file or subfolder, and return how many files that was."""
    with store.sole_updater(_WAIT_SECONDS):
        with store.writing() as sql:
            edit = Edit(sql)
            doomed = [path for path in contents.paths(sql) if is_under(path, relative)]
            for path in doomed + [path for path in judgements.unindexed(sql) if is_under(path, relative)]:
                edit.remove_file(path)
            others = [e for e in contents.unsearched(sql, walk_only=True) if not is_under(e.path, relative)]
            edit.put_left_out([*others, report_as] if report_as else others)
            edit.finish()
        finish_erasing(store)
    return len(doomed)
