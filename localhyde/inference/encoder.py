"""The encoder: questions and passages to vectors that are compared by inner product."""

from collections.abc import Sequence

from localhyde.inference.cards import Card
from localhyde.inference.network import Floats, Network


class Encoder:
    def __init__(self, card: Card, network: Network) -> None:
        self.card = card
        self.network = network

    def questions(self, texts: Sequence[str]) -> Floats:
        return self.network.run([self.card.question_prefix + text for text in texts])

    def passages(self, texts: Sequence[str]) -> Floats:
        return self.network.run([self.card.passage_prefix + text for text in texts])
