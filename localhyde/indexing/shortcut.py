"""Surveying just the files that a watch has seen change, since a walk of a large folder takes seconds."""

from collections.abc import Collection
from pathlib import Path

from localhyde.documents.walking import Survey
from localhyde.indexing import fences
from localhyde.store import contents
from localhyde.store.store import Store

_MOST_FILES = 32


def survey_of_files(store: Store, folder: Path, changed: Collection[Path]) -> Survey | None:
    """None unless each path is an ordinary file, or was one. Anything else may bear on other files."""
    if len(changed) > _MOST_FILES or not store.get("text complete"):
        return None
    if any(folder not in path.parents or path.name in (".gitignore", ".localhydeignore") for path in changed):
        return None
    paths = sorted(path.relative_to(folder).as_posix() for path in changed)
    survey = fences.survey_only(folder, paths)
    with store.reading() as sql:
        if not survey or any(contents.mentions(sql, path) for path in paths):
            return None
        survey.unsearched = contents.unsearched(sql, walk_only=True)
    return survey
