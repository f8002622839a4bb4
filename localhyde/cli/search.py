"""`localhyde search`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from localhyde.cli.steering import device_option, ignore_option, with_settings, writer_options
from localhyde.cli.terminal import print_json
from localhyde.cli.updating import EMBEDDING_SECONDS, open_named, update
from localhyde.errors import InputError
from localhyde.options import MODES, STRATEGIES, Options


@click.command()
@click.argument("query")
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[FOLDER]...")
@click.option("--mode", type=click.Choice(MODES), default="auto", show_default=True, help="How to rank.")
@click.option("-k", default=10, show_default=True, help="How many hits.")
@click.option("--all", "every", is_flag=True, help="List every document that matches the keywords.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("-l", "--paths", is_flag=True, help="Print only the files' paths.")
@click.option("-0", "--null", is_flag=True, help="Print only the paths, each ended by NUL, for xargs -0.")
@click.option("--lines", is_flag=True, help="Print file:line:text, for editors.")
@click.option("--no-update", is_flag=True, help="Search the index as it is.")
@click.option("--explain", is_flag=True, help="Show what was written, why, and each hit's rank in each arm.")
@ignore_option
@click.option(
    "--strategy",
    type=click.Choice(STRATEGIES),
    default="hyde",
    show_default=True,
    help="What auto uses the writer for.",
)
@writer_options
@device_option()
def search(
    query: str,
    folders: tuple[Path, ...],
    every: bool,
    as_json: bool,
    paths: bool,
    null: bool,
    lines: bool,
    no_update: bool,
    explain: bool,
    ignore: bool | None,
    **options: Any,
) -> int:
    """Search folders, bringing their indexes up to date first.

    QUERY may hold "exact phrases", -exclusions, and the filters type:, path:, after:, before: and date:.
    The exit status is 0 with hits, 1 with none and 2 on an error.
    """
    from localhyde.api.opening import across
    from localhyde.cli.hits import print_results, tell_caveats
    from localhyde.cli.listings import print_lines, print_paths
    from localhyde.search.query import parse

    if sum([as_json, paths or null, lines]) > 1:
        raise InputError("--json, --paths and --lines each print the hits their own way. Give one of them.")
    options = with_settings(options)
    options["k"] = None if every else options["k"]
    mode = Options(**options).mode
    parse(query)  # Refuse bad input before any indexing.
    with ExitStack() as stack:
        indexes = [
            stack.enter_context(open_named(folder, existing=no_update)) for folder in folders or [None]
        ]
        for index in indexes if not no_update else []:
            if ignore is not None:
                index.use_ignore = ignore
            update(index, 0 if mode == "keyword" else EMBEDDING_SECONDS / len(indexes))
        searcher = across(indexes)
        searcher.expect_one_search()
        results = searcher.search(query, **options)
        if as_json:
            print_json(results.as_json())
        elif paths or null:
            print_paths(results, null)
        elif lines:
            print_lines(results)
        else:
            print_results(searcher, results, explain)
        tell_caveats(results)
    return 0 if results.hits else 1
