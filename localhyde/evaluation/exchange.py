"""Judgements in files: reading a user's list or a BEIR folder, and exporting in BEIR layout."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TextIO
from urllib.parse import unquote

from localhyde.documents.parts import UnreadableError
from localhyde.errors import InputError
from localhyde.evaluation.collection import document_id, judged_questions
from localhyde.search.query import parse
from localhyde.store.judgements import Judgement

Row = tuple[str, str, int]
"""A question, the name of a document, and its grade."""
_LARGEST = 64 << 20
_FORMS = "Each line needs a question, a file and, if you like, a grade from 0."


def read(source: Path, split: str) -> list[Row]:
    """`split` chooses among the judgements of a folder in BEIR layout."""
    if source.is_dir():
        judged = judged_questions(source, split)
        return [
            (each.question, name, max(grade, 0)) for each in judged for name, grade in each.grades.items()
        ]
    if not source.is_file() or source.suffix.lower() not in (".csv", ".tsv", ".txt", ".jsonl"):
        raise InputError(f"{source} is no CSV, TSV or JSONL file, and no folder in BEIR layout. Name one.")
    if source.stat().st_size > _LARGEST:
        raise InputError(f"{source} is larger than {_LARGEST >> 20} MB. Split it into several files.")
    rows = list((_json_rows if source.suffix.lower() == ".jsonl" else _table_rows)(source, _lines(source)))
    if not rows:
        raise InputError(f"{source} holds no judgement. {_FORMS}")
    return rows


def _lines(source: Path) -> list[str]:
    from localhyde.documents.readers.decoding import open_text

    try:
        return list(open_text(source.read_bytes()))
    except UnreadableError as error:
        raise InputError(f"{source} is not text. Save it as CSV.") from error


def _table_rows(source: Path, lines: list[str]) -> Iterator[Row]:
    first = next((line for line in lines if line.strip()), "")
    # Spreadsheets in much of Europe save "CSV" with semicolons.
    delimiter = next((mark for mark in "\t;" if len(next(csv.reader([first], delimiter=mark))) > 1), ",")
    table = csv.reader(lines, delimiter=delimiter)
    try:
        for cells in table:
            question, name, grade = [*map(str.strip, cells), "", "", ""][:3]
            if not (question or name) or (table.line_num == 1 and question.lower() in ("question", "query")):
                continue
            if not (question and name and (grade or "1").isdecimal() and len(grade) < 4):
                raise ValueError
            yield question, name, int(grade or 1)
    except (ValueError, csv.Error) as error:
        raise InputError(f"Line {table.line_num} of {source} cannot be read. {_FORMS}") from error


def _json_rows(source: Path, lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            match json.loads(line) if line.strip() else None:
                case None:
                    pass
                case {"question": str(question), "files": [*names]} if all(isinstance(n, str) for n in names):
                    yield from ((question, name, 1) for name in names)
                case _:
                    raise ValueError
        except ValueError as error:
            raise InputError(
                f'Line {number} of {source} is not {{"question": "…", "files": ["…"]}}. Mend or remove it.'
            ) from error


def question_of(query: str) -> str:
    """Filters are no part of what is judged."""
    if question := parse(query).question:
        return question
    raise InputError(f"{query!r} has filters but no words. Judge hits for a question.")


def resolved(
    rows: Sequence[Row], documents: Iterable[tuple[str, str]], folder: Path, root: Path
) -> list[Judgement]:
    """A name is a path from `folder` or `root`. Without folders or ending, it must fit just one file."""
    exact: dict[str, tuple[str, str]] = {}
    short: dict[str, set[str]] = {}
    for path, member in documents:
        exact[path], exact[f"{path} > {member}"] = (path, ""), (path, member)
        for name in (PurePosixPath(path).name, PurePosixPath(path).stem):
            short.setdefault(name, set()).add(path)

    def document(name: str) -> tuple[str, str] | None:
        for spelling in (name, unquote(name, errors="surrogateescape"), name.replace("\\", "/")):
            for base in (folder, root):
                full = Path(os.path.normpath(base / os.path.expanduser(spelling)))  # noqa: PTH111  Never raises.
                if full.is_relative_to(root) and (found := exact.get(full.relative_to(root).as_posix())):
                    return found
        return (*short[name], "") if len(short.get(name, ())) == 1 else None  # type: ignore[return-value]

    places = {name: document(name) for name in dict.fromkeys(name for _, name, _ in rows)}
    if unknown := [name for name, place in places.items() if not place]:
        raise InputError(
            f"The index has no file, or more than one, named {unknown[0]!r}"
            f"{f' (and {len(unknown) - 1:,} more)' * (len(unknown) > 1)}, so no judgement was taken. "
            f"Give each path from {folder}, or run `localhyde index` if the file is new."
        )
    questions = {query: question_of(query) for query in {query for query, _, _ in rows}}
    return [
        Judgement(questions[query], *place, grade) for query, name, grade in rows if (place := places[name])
    ]


def export(target: Path, judged: Sequence[Judgement], corpus: Iterable[tuple[str, str, str]]) -> None:
    """`corpus` has each document's path, member and text. The files are owner-only, like the index."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists already. Name a new or empty folder.")
    target.mkdir(0o700, parents=True, exist_ok=True)
    (target / "qrels").mkdir(0o700)

    def create(name: str) -> TextIO:
        (target / name).touch(0o600)
        return (target / name).open("w", encoding="utf-8", newline="")

    ids = {text: f"q{number}" for number, text in enumerate(dict.fromkeys(j.question for j in judged), 1)}
    members: dict[str, list[str]] = {}
    with create("corpus.jsonl") as file:
        for path, member, text in corpus:
            members.setdefault(path, []).append(member)
            print(json.dumps({"_id": document_id(path, member), "title": "", "text": text}), file=file)
    with create("queries.jsonl") as file:
        file.writelines(json.dumps({"_id": name, "text": text}) + "\n" for text, name in ids.items())
    with create("qrels/test.tsv") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["query-id", "corpus-id", "score"])
        for question, path, member, grade in judged:
            # A mailbox or archive that was judged as a whole is no document itself.
            whole = not member and "" not in members.get(path, [""])
            table.writerows(
                [ids[question], document_id(path, each), grade]
                for each in (members[path] if whole else [member])
            )
