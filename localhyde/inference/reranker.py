"""The reranker: a cross-encoder that reads a question and a passage together."""

from collections.abc import Sequence

from localhyde.inference.cards import Card
from localhyde.inference.network import Floats, Network


class Reranker:
    def __init__(self, card: Card, network: Network) -> None:
        self.card = card
        self.network = network
        self.step = network.step

    def scores(self, question: str, passages: Sequence[str]) -> Floats:
        return self.network.run([(question, passage) for passage in passages])[:, 0]
