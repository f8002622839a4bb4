"""`localhyde judgements`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from localhyde.cli.steering import folder_argument, split_option
from localhyde.cli.terminal import counted, is_interactive, print_json, tell
from localhyde.cli.updating import open_named, update
from localhyde.errors import InputError
from localhyde.inert import inert_line

if TYPE_CHECKING:
    from localhyde.api.learning import Learner


@click.group()
def judgements() -> None:
    """Keep track of which files answer which questions, for `eval` and `tune`."""


@judgements.command()
@click.argument("source", type=click.Path(path_type=Path))
@folder_argument
@split_option("test")
def add(source: Path, folder: Path | None, split: str) -> None:
    """Take in a file of questions and their right files.

    SOURCE is a CSV or TSV file with a question, a path and an optional grade (0 for not relevant) on each
    line; a JSONL file of {"question": "…", "files": ["…"]}; or a folder in BEIR layout.
    """
    with open_named(folder) as index:
        update(index, 0)
        take_in(index, source, split)


def take_in(learner: "Learner", source: Path, split: str) -> None:
    learner.add_judgements(judged := learner.read_judgements(source, split))
    questions = {each.question for each in judged}
    tell(f"Took in {counted(len(judged), 'judgement')} of {counted(len(questions), 'question')}.")


@judgements.command("list")
@folder_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def list_(folder: Path | None, as_json: bool) -> None:
    """Print each question, file and grade."""
    with open_named(folder, existing=True) as index:
        judged = index.judgements()
    if as_json:
        print_json({"judgements": [each._asdict() for each in judged]})
        return
    for question, path, member, grade in judged:
        click.echo("\t".join(map(inert_line, (question, path + f" > {member}" * bool(member), str(grade)))))
    if not judged:
        tell("There are no judgements yet. Mark hits in the UI, or run `localhyde judgements add FILE`.")


@judgements.command()
@click.argument("target", type=click.Path(path_type=Path))
@folder_argument
@click.option("--allow-plain", is_flag=True, help="Accept a plain copy of an encrypted index's text.")
def export(target: Path, folder: Path | None, allow_plain: bool) -> None:
    """Write the judgements and the documents' text to a new folder, in BEIR layout."""
    with open_named(folder, existing=True) as index:
        warning = "The index is encrypted, and the export would hold all of its text unencrypted."
        if index.encrypted and not allow_plain and not _confirmed(f"{warning} Go on?"):
            raise InputError(f"{warning} Give --allow-plain to accept that.")
        index.export_judgements(target)
    tell(f"Wrote {target}. It holds the documents' text, and localhyde will not erase it for you.")


@judgements.command()
@folder_argument
@click.option("--yes", is_flag=True, help="Do not ask.")
def clear(folder: Path | None, yes: bool) -> None:
    """Erase all judgements, and what `tune` has learnt from them."""
    with open_named(folder, existing=True) as index:
        what = f"{counted(len(index.judgements()), 'judgement')} of {index.root}"
        if not yes and not _confirmed(inert_line(f"Erase the {what}?")):
            raise InputError(f"The {what} cannot be brought back. Give --yes to erase them.")
        index.clear_judgements()
    tell(f"Erased the {what}.")


def _confirmed(question: str) -> bool:
    return is_interactive() and click.confirm(question, err=True)
