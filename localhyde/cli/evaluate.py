"""`localhyde eval`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from localhyde.cli.steering import device_option, split_option, writer_options
from localhyde.cli.terminal import print_json, progress, tell
from localhyde.cli.updating import open_collection, open_named, update
from localhyde.errors import InputError
from localhyde.options import Options

_COLLECTION_MODES = "keyword", "dense", "hybrid", "hyde", "auto"


@click.command("eval")
@click.argument("collection", required=False, type=click.Path(path_type=Path), metavar="[FOLDER|COLLECTION]")
@click.option(
    "--mode",
    "modes",
    multiple=True,
    help="Modes to compare. These change one thing in auto: "
    "no-writer, no-reranker, no-routing, untuned, rewrite, multi-query. "
    "By default the five modes, and for a folder no-writer too.",
)
@click.option(
    "--judgements",
    "source",
    type=click.Path(path_type=Path),
    help="Measure a folder on these, not on its stored ones. See `judgements add`.",
)
@split_option("test")
@click.option("--sample", type=click.IntRange(1), help="Use a fixed sample of this many questions.")
@click.option("--corpus", type=click.Path(path_type=Path), help="The corpus.jsonl, if it lies elsewhere.")
@click.option("--encoder", metavar="NAME", help="An installed encoder.")
@click.option(
    "--runs", type=click.Path(path_type=Path), help="Write a TREC run file per mode into this folder."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@writer_options
@device_option()
def evaluate(
    collection: Path | None,
    source: Path | None,
    modes: tuple[str, ...],
    split: str,
    sample: int | None,
    corpus: Path | None,
    encoder: str | None,
    runs: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Compare the modes on a folder's judgements, or on a collection in BEIR layout."""
    from localhyde.api.learning import FOLDER_VARIANTS
    from localhyde.evaluation.collection import is_collection, judged_questions, questions_of
    from localhyde.evaluation.runs import check_variants
    from localhyde.indexing.encoders import named_encoder
    from localhyde.inference.installed import chosen

    beir = collection if collection and not source and (corpus or is_collection(collection)) else None
    variants = ",".join(modes or (_COLLECTION_MODES if beir else FOLDER_VARIANTS)).split(",")
    check_variants(variants)
    Options(**options)
    keywords_only = variants == ["keyword"]
    if not beir and (encoder or corpus):
        raise InputError("--encoder and --corpus are for a collection in BEIR layout. Leave them out.")
    with ExitStack() as stack:
        if beir:
            questions = judged_questions(beir, split)
            model = None if keywords_only else named_encoder(encoder) if encoder else chosen("encoder")
            learner = stack.enter_context(open_collection(corpus or beir / "corpus.jsonl", model))
        else:
            learner = index = stack.enter_context(open_named(collection, existing=not source))
            update(index, 0 if keywords_only else None)
            questions = questions_of(index.read_judgements(source, split)) if source else []
            if source and not questions:
                raise InputError(f"{source} calls no document relevant. Give some a grade above 0.")
        models = learner.models("keyword" if keywords_only else "auto")
        with progress() as report:
            compared = learner.evaluate(variants, report, questions=questions, sample=sample, **options)
    if runs:
        for variant, run in compared.runs.items():
            run.write_trec(runs / f"{variant}.trec")
    summaries, names, tuned = compared.summaries(), models.names, bool(models.tuning.changes)
    facts = [
        f"{summaries[0]['questions']} questions",
        *(f"{role} {name}" for role, name in names.items() if name),
    ]
    tell(", ".join(facts + ["hybrid and auto tuned"] * tuned))
    if as_json:
        about = {"collection": str(collection or "."), "split": split, **names, "tuned": tuned}
        print_json({**about, "modes": summaries, "verdict": compared.verdict})
    else:
        click.echo("\n".join([*compared.table(), compared.verdict]).rstrip())
