"""Whether the first hits are matches, or merely the nearest."""

import math

from localhyde.inference.installed import Model
from localhyde.search.corpus import Corpus
from localhyde.search.fusion import Ranked
from localhyde.search.words import Word

_LEADING = 10
_ENOUGH_OF_THE_WORDS = 0.5
_SMALL, _MEASURED = 20, 650
"""Folder sizes in passages. A card's `relevant` holds from the second one up."""


def looks_weak(ranking: list[Ranked], words: list[Word], corpus: Corpus, encoder: Model | None) -> bool:
    """No leading passage has most of the question's words, by rarity, and none is close in meaning."""
    rarities = {word: corpus.rarity(word) for word in words}
    for entry in ranking[:_LEADING] if words else []:
        held = sum(rarity for word, rarity in rarities.items() if corpus.holds(word, entry.key))
        if held >= _ENOUGH_OF_THE_WORDS * sum(rarities.values()):
            return False
    if not encoder or encoder.card.relevant is None or encoder.card.unrelated is None:
        return True
    # The fewer the passages, the less close the nearest one comes by chance.
    share = math.log(min(max(corpus.size, _SMALL), _MEASURED), _MEASURED)
    needed = encoder.card.unrelated + share * (encoder.card.relevant - encoder.card.unrelated)
    return all((entry.similarity or 0) < needed for entry in ranking[:_LEADING])
