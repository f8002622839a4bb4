"""`localhyde ask`."""

from pathlib import Path

import click

from localhyde.cli.steering import device_option, folder_argument
from localhyde.cli.terminal import print_json
from localhyde.cli.updating import EMBEDDING_SECONDS, open_named, update


@click.command()
@click.argument("question")
@folder_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--no-update", is_flag=True, help="Use the index as it is.")
@click.option("--explain", is_flag=True, help="Say why there is or is not an answer, and what was dropped.")
@device_option()
def ask(question: str, folder: Path | None, as_json: bool, no_update: bool, explain: bool) -> int:
    """Answer a question from a folder's passages, citing each claim.

    QUESTION may hold the filters of `search`.
    The exit status is 0 with an answer, 1 without and 2 on an error.
    """
    from localhyde.cli.answers import print_answer, tell_caveats
    from localhyde.search.query import parse

    parse(question)  # Refuse bad input before any indexing.
    with open_named(folder, existing=no_update) as index:
        if not no_update:
            update(index, EMBEDDING_SECONDS)
        index.expect_one_search()
        if as_json:
            print_json((answer := index.ask(question)).as_json())
        else:
            answer = print_answer(index.answering(question), explain)
    tell_caveats(answer)
    return 0 if answer.answered else 1
