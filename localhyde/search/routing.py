"""Whether the writer is worth its seconds."""

from localhyde.inference.cards import Card
from localhyde.search.fusion import Ranked
from localhyde.search.literal import Literal
from localhyde.search.query import Restriction

CLEAR_LEAD = 0.2


def reason_to_skip(
    first: list[Ranked], literal: Literal | None, restriction: Restriction, writer: Card, language: str
) -> str | None:
    if restriction.phrases:
        return "the query quotes a phrase"
    if literal:
        return f"the query is about {literal.kind} that the folder holds"
    if not writer.knows(language):
        return f"{writer.name} does not write this language ({language})"
    if len(first) < 2:
        return "there is nothing to reorder"
    if first[0].ranks == {"keyword": 1, "dense": 1} and first[0].score - first[1].score >= CLEAR_LEAD:
        return "keywords and vectors agree on a clear first hit"
    return None
