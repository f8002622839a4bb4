"""Ordinary files from other projects' test sets, all the way from the reader to a keyword hit."""

import json

import localhyde
from tests.conftest import SHARED, names, needs_shared


@needs_shared
def test_phrases_come_back_in_the_right_file_and_locked_files_are_named():
    rows = map(json.loads, (SHARED / "documents/expected.jsonl").read_text("utf-8").splitlines())
    missed, total = [], 0
    with localhyde.open(SHARED / "documents/files") as index:
        index.update()
        unsearched = {entry.path.rpartition("/")[2] for entry in index.coverage().unsearched}
        for row in rows:
            if row["outcome"] == "encrypted":
                assert row["file"] in unsearched
            elif row["outcome"] == "text" or row["file"] not in unsearched:
                for phrase in (phrase["text"] for phrase in row["phrases"]):
                    exact = (
                        '"' + " ".join(phrase.translate(dict.fromkeys(map(ord, '"“”'), " ")).split()) + '"'
                    )
                    total += 1
                    if any(
                        row["file"] not in names(index.search(query, "keyword")) for query in (phrase, exact)
                    ):
                        missed.append((row["file"], phrase))
    print(f"{total - len(missed)} of {total} phrases found; missed: {missed}")
    assert len(missed) <= 0.05 * total
