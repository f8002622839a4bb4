"""A search as a generator of stages. The UI shows each; everything else takes the last."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Literal

from localhyde.errors import ModelMissingError
from localhyde.options import Options
from localhyde.search.compound import parts_of
from localhyde.search.fusion import in_turn
from localhyde.search.inquiry import Inquiry, Models
from localhyde.search.query import Query
from localhyde.search.results import Coverage, Results
from localhyde.search.scope import Scope
from localhyde.search.words import Marker
from localhyde.turns import going_first

_FETCH = "Run `localhyde models fetch`, or `localhyde models add PATH` without a network."


def stages(
    scopes: Sequence[Scope], models: Models, text: str, query: Query, options: Options, coverage: Coverage
) -> Generator[Results, None, None]:
    """`query` is what `text` says, or a part of it."""
    options, notices = _possible(options, models)
    split = options.mode == "auto" and not options.given
    questions = parts_of(query.question) if split else [query.question]
    inquiries = [Inquiry(scopes, models, replace(query, question=part), options) for part in questions]

    def results(stage: Literal["first", "final"]) -> Results:
        marker = Marker.of([word for inquiry in inquiries for word in inquiry.words])
        ranking = in_turn([inquiry.ranking for inquiry in inquiries])[: options.k]
        explanation = []
        for question, inquiry in zip(questions, inquiries, strict=True):
            explanation += [f"Searched apart: {question}"] * (len(questions) > 1) + inquiry.explanation
        return Results(
            text,
            options.mode,
            stage,
            [entry.hit(marker) for entry in ranking],
            written(),
            all(inquiry.weak for inquiry in inquiries),
            coverage,
            notices,
            explanation,
            inquiries[0].geometry,
        )

    def written() -> list[str]:
        return [text for inquiry in inquiries for text in inquiry.hypotheses]

    for inquiry in inquiries:
        inquiry.begin()
    if options.mode in ("auto", "hyde"):
        yield (first := results("first"))
        for inquiry in inquiries:
            with going_first(), closing(inquiry.refine()) as pauses:
                for _ in pauses:
                    yield replace(first, stage="writing", hypotheses=written())
    yield results("final")


def _possible(options: Options, models: Models) -> tuple[Options, list[str]]:
    """A mode that exists for one model fails without it. The others do what they can, and say so."""
    if options.mode != "keyword" and not models.encoder:
        if options.mode in ("dense", "hyde"):
            raise ModelMissingError(
                f"{options.mode} search needs an encoder, and none is installed. {_FETCH}"
            )
        return replace(options, mode="keyword"), [
            f"No encoder is installed, so only keywords were searched. {_FETCH}"
        ]
    if options.mode in ("auto", "hyde") and not models.writer and not options.given:
        if options.mode == "hyde":
            raise ModelMissingError(f"hyde search needs a writer, and none is installed. {_FETCH}")
        return options, [f"No writer is installed, so no hypotheses were written. {_FETCH}"]
    return options, []
