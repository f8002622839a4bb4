"""`localhyde eval`."""

from pathlib import Path
from typing import Any

import click

from localhyde.cli.steering import writer_options
from localhyde.cli.terminal import print_json, progress, tell
from localhyde.options import Options

_DEFAULT_MODES = "keyword,dense,hybrid,hyde,auto"


@click.command("eval")
@click.argument("collection", type=click.Path(path_type=Path))
@click.option(
    "--mode",
    "modes",
    multiple=True,
    default=[_DEFAULT_MODES],
    show_default=True,
    help="Modes to compare. These change one thing in auto: "
    "no-writer, no-reranker, no-routing, rewrite, multi-query.",
)
@click.option("--split", default="test", show_default=True, help="The file in qrels/ to use.")
@click.option("--sample", type=click.IntRange(1), help="Use a fixed sample of this many questions.")
@click.option("--corpus", type=click.Path(path_type=Path), help="The corpus.jsonl, if it lies elsewhere.")
@click.option("--encoder", metavar="NAME", help="An installed encoder.")
@click.option(
    "--runs", type=click.Path(path_type=Path), help="Write a TREC run file per mode into this folder."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@writer_options
def evaluate(
    collection: Path,
    modes: tuple[str, ...],
    split: str,
    sample: int | None,
    corpus: Path | None,
    encoder: str | None,
    runs: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure each mode on a collection in BEIR layout."""
    from localhyde.evaluation.collection import judged_questions
    from localhyde.evaluation.indexing import indexed
    from localhyde.evaluation.runs import check_variants, run
    from localhyde.indexing.encoders import named_encoder
    from localhyde.inference.installed import chosen

    variants = ",".join(modes).split(",")
    check_variants(variants)
    Options(**options)
    questions = judged_questions(collection, split, sample)
    model = None if variants == ["keyword"] else named_encoder(encoder) if encoder else chosen("encoder")
    used = {"encoder": model, "writer": chosen("writer"), "reranker": chosen("reranker")}
    names = {role: each.name if each and model else None for role, each in used.items()}
    tell(
        ", ".join(
            [f"{len(questions)} questions", *(f"{role} {name}" for role, name in names.items() if name)]
        )
    )
    summaries = []
    with progress() as report, indexed(corpus or collection / "corpus.jsonl", model, report) as searcher:
        for variant in variants:
            result = run(searcher, questions, variant, report, **options)
            summaries.append(result.summary())
            if runs:
                result.write_trec(runs / f"{variant}.trec")
    if as_json:
        print_json({"collection": str(collection), "split": split, **names, "modes": summaries})
        return
    click.echo(f"{'mode':<12} nDCG@10  recall@100    MRR  median ms  mean ms  writer ran")
    row = (
        "{mode:<12} {ndcg@10:7.1f} {recall@100:11.1f} {mrr:6.1f} "
        "{median_ms:10.0f} {mean_ms:8.0f} {writer_share:11.0%}"
    )
    for summary in summaries:
        click.echo(row.format_map(summary))
