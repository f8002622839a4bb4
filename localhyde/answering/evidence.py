"""Choosing the passages that answer a question, and the sentences in them that do."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from localhyde.answering.answers import Source
from localhyde.answering.checking import stems
from localhyde.answering.orders import gives_orders, orders_among
from localhyde.documents.sentences import Span, sentences
from localhyde.inference.installed import Model
from localhyde.search.reranking import opinions
from localhyde.search.results import Hit, Results

HITS = 6
_PASSAGES_OF_A_HIT = 3
_MOST_SOURCES = 2
_RIVAL = 1.5
"""A second passage counts if it is within this many of the reranker's logits of the best."""
_SECOND_SENTENCE = 5.0
"""The same, for a second sentence of a passage."""
_MISSING_WORD = 1.5
"""What each word of the question that a passage lacks takes off its score."""
_LONGEST = 600
_PIECE = regex.compile(rf"(?s)\S.{{0,{_LONGEST}}}(?:\n|$)|\S.{{0,{_LONGEST}}}\s|\S.{{0,{_LONGEST}}}")
_HEADING = regex.compile(r"(?:#{1,6} .*\n\s*)+")
_ROW = regex.compile(r"\S.*\n?")


class Evidence(NamedTuple):
    sources: list[Source]
    answers: bool
    """If not, the sources are merely the nearest."""
    reason: str


def _pieces(hit: Hit, question: str) -> Iterator[Span]:
    """Its sentences or rows, in lengths that can be quoted."""
    text, rows = hit.text, hit.passage.block.unit == "row"
    # A passage may open with its own heading, which is no sentence.
    body = opening.end() if (opening := _HEADING.match(text)) and text[opening.end() :].strip() else 0
    cut = [row.span() for row in _ROW.finditer(text)] if rows else sentences(text[body:])
    spans = cut if rows else [(body + start, body + end) for start, end in cut]
    orders = orders_among([text[start:end] for start, end in spans])
    for (start, end), order in zip(spans, orders, strict=True):
        if not order or gives_orders(question):
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end))


def unjudged(question: str, results: Results) -> Evidence:
    """Without a reranker for the language, the best hit's best sentence is all that can be offered."""
    sources = []
    for hit in results.hits[:1]:
        start, end = hit.focus
        spans = [span for span in _pieces(hit, question) if span[0] < end and start < span[1]][:1]
        sources += [Source(hit, (span,)) for span in spans]
    if results.weak or not sources:
        return Evidence([], False, "Nothing in the folder looks relevant.")
    return Evidence(sources, True, "No reranker could judge these passages, so the best hit is quoted.")


def gather(question: str, results: Results, reranker: Model) -> Generator[None, None, Evidence]:
    hits = [each for hit in results.hits for each in (hit, *hit.others)[:_PASSAGES_OF_A_HIT]]
    if not (passages := [(hit, spans) for hit in hits if (spans := list(_pieces(hit, question)))]):
        return Evidence([], False, "No passage could be used.")
    scores = yield from opinions(reranker, question, [_titled(*passage) for passage in passages])
    found: dict[str, tuple[float, Source]] = {}
    for row in np.argsort(-scores, kind="stable").tolist():
        if len(found) < _MOST_SOURCES and scores[row] >= scores.max() - _RIVAL:
            hit, spans = passages[row]
            best, source = yield from _narrowed(question, hit, spans, reranker)
            lacking = stems(question, source) - stems(source.hit.passage.block.titled, source)
            score = max(scores[row], best) - _MISSING_WORD * len(lacking)
            found.setdefault(source.quote, (score, source))  # Copies say nothing new.
    needed, highest = reranker.card.answers, max(score for score, _ in found.values())
    reason = f"The best passage scores {highest:.1f}, where an answer needs {needed:.1f}."
    if answering := [source for score, source in found.values() if score >= needed]:
        return Evidence(answering, True, reason)
    if results.weak:
        return Evidence([], False, reason)
    # At such low scores the reranker's order means little, and the search's is better.
    _, nearest = yield from _narrowed(question, *passages[0], reranker)
    return Evidence([nearest], False, reason)


def _narrowed(
    question: str, hit: Hit, spans: list[Span], reranker: Model
) -> Generator[None, None, tuple[float, Source]]:
    """The score of a passage's best sentence, and the one or two that are worth quoting."""
    each = yield from opinions(reranker, question, [_titled(hit, [span]) for span in spans])
    best = [n for n in np.argsort(-each, kind="stable")[:2] if each[n] >= each.max() - _SECOND_SENTENCE]
    return float(each.max()), Source(
        replace(hit, cited=spans[best[0]]), tuple(spans[n] for n in sorted(best))
    )


def _titled(hit: Hit, spans: list[Span]) -> str:
    text = "".join(hit.text[start:end] for start, end in spans)
    return replace(hit.passage.block, text=text).titled
