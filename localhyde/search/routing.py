"""Whether the writer is worth its seconds."""

from localhyde.inference.cards import Card
from localhyde.search.fusion import Ranked
from localhyde.search.literal import Literal
from localhyde.search.query import Restriction
from localhyde.search.tuning import Precedent
from localhyde.search.weights import Weights


def reason_in_query(
    literal: Literal | None, restriction: Restriction, writer: Card, language: str
) -> str | None:
    if restriction.phrases:
        return "the query quotes a phrase"
    if literal:
        return f"the query is about {literal.kind} that the folder holds"
    if not writer.knows(language):
        return f"{writer.name} does not write this language ({language})"
    return None


def reason_in_results(first: list[Ranked], precedent: Precedent | None, weights: Weights) -> str | None:
    if len(first) < 2:
        return "there is nothing to reorder"
    if precedent and precedent.familiarity >= weights.familiar:
        return "by your judgements, questions like this one do as well without it"
    if first[0].ranks == {"keyword": 1, "dense": 1} and first[0].score - first[1].score >= weights.lead:
        return "keywords and vectors agree on a clear first hit"
    return None
