"""A collection in BEIR layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from localhyde.errors import InputError
from localhyde.store.judgements import Judgement


@dataclass(frozen=True)
class Judged:
    id: str
    question: str
    grades: dict[str, int]


def records(path: Path) -> Iterator[tuple[str, str, str]]:
    """The id, title and text of each line."""
    for number, line in enumerate(_lines(path), 1):
        if line.strip():
            try:
                record = json.loads(line)
                yield str(record["_id"]), record.get("title") or "", record["text"] or ""
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(
                    f'Line {number} of {path} is not a JSON object with "_id" and "text". Mend or remove it.'
                ) from error


def judged_questions(folder: Path, split: str, sample: int | None = None) -> list[Judged]:
    """A sample is fixed by the ids alone, and a smaller one is part of a larger one."""
    path = folder / "qrels" / f"{split}.tsv"
    questions = {name: text for name, _, text in records(folder / "queries.jsonl")}
    grades: dict[str, dict[str, int]] = {}
    for number, row in enumerate(csv.reader(_lines(path), delimiter="\t"), 1):
        try:
            name, document, grade = row
            grades.setdefault(name, {})[document_id(document, "")] = int(grade)
        except ValueError as error:
            if number > 1 and any(row):
                raise InputError(
                    f"Line {number} of {path} is not query, document and grade. Mend it."
                ) from error
    names = [name for name in grades if grades[name] and questions.get(name, "").strip()]
    if not names:
        raise InputError(f"{path} judges none of the questions in queries.jsonl. Check that their ids agree.")
    return [Judged(name, questions[name], grades[name]) for name in sorted(names, key=_digest)[:sample]]


def questions_of(judgements: Iterable[Judgement]) -> list[Judged]:
    """Those that have a relevant document, in an order of which any start is a fair sample."""
    grades: dict[str, dict[str, int]] = {}
    for question, path, member, grade in judgements:
        grades.setdefault(question, {})[document_id(path, member)] = grade
    return [
        Judged(_digest(question)[:12], question, grades[question])
        for question in sorted(grades, key=_digest)
        if any(grades[question].values())
    ]


def document_id(path: str, member: str) -> str:
    """White space would split a line of a run file, so it is written as in a URL."""
    name = f"{path} > {member}" if member else path
    return re.sub(r"[\s\ud800-\udfff]", lambda found: quote(found[0], errors="surrogateescape"), name)


def is_collection(folder: Path) -> bool:
    return (folder / "queries.jsonl").exists() or (folder / "corpus.jsonl").exists()


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


def _lines(path: Path) -> Iterator[str]:
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name a folder in BEIR layout, or another --split.")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file
