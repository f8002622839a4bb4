"""`localhyde tune`."""

from contextlib import ExitStack
from pathlib import Path

import click

from localhyde.cli.judgements import take_in
from localhyde.cli.steering import device_option, folder_argument, split_option
from localhyde.cli.terminal import print_json, progress, tell
from localhyde.cli.updating import open_collection, open_named, update
from localhyde.options import FEWEST_QUESTIONS, TUNING_SAMPLE


@click.command()
@folder_argument
@click.option(
    "--judgements",
    "source",
    type=click.Path(path_type=Path),
    help="Take in these first, as `judgements add` does.",
)
@split_option("train")
@click.option(
    "--sample",
    type=click.IntRange(FEWEST_QUESTIONS),
    default=TUNING_SAMPLE,
    show_default=True,
    help="How many questions to try the weights on. All of them are learnt from.",
)
@click.option("--undo", is_flag=True, help="Go back to the ranking before the last tune.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@device_option()
def tune(
    folder: Path | None, source: Path | None, split: str, sample: int, undo: bool, as_json: bool
) -> None:
    """Fit a folder's ranking to your judgements, and keep it only if it wins.

    FOLDER may also be a collection in BEIR layout, whose tuning `eval` then uses.
    """
    from localhyde.evaluation.collection import is_collection
    from localhyde.inference.installed import chosen

    with ExitStack() as stack:
        if folder and is_collection(folder):
            learner = stack.enter_context(open_collection(folder / "corpus.jsonl", chosen("encoder")))
            source = source or folder
        else:
            learner = index = stack.enter_context(open_named(folder, existing=not source))
            if not undo:
                update(index, None)
        if undo:
            undone = learner.untune()
            tell(
                "The last tuning is undone. The judgements stay." if undone else "There is no tuning to undo."
            )
            if as_json:
                print_json({"undone": undone})
            return
        if source:
            take_in(learner, source, split)
        with progress() as report:
            tuned = learner.tune(report, sample=sample)
    if as_json:
        print_json(tuned.as_json())
    else:
        click.echo("\n".join(tuned.lines()))
