"""Blending the reranker's opinion into the top of a ranking. Letting it decide alone scores worse."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from localhyde.cores import usable_cores
from localhyde.inference.installed import Model
from localhyde.inference.loading import load_reranker
from localhyde.search.corpus import Numbers
from localhyde.search.fusion import Ranked, reordered

DEPTH = 20
LOGITS_PER_DEVIATION = 2


def opinions(model: Model, question: str, ranking: list[Ranked]) -> Generator[None, None, Numbers]:
    """The reranker's score for each leading document. It pauses often, so that it can be cancelled."""
    texts = [entry.best.block.titled for entry in ranking[:DEPTH]]
    step, scores = 5 * usable_cores(), []
    for start in range(0, len(texts), step):
        yield
        scores += load_reranker(model).scores(question, texts[start : start + step]).tolist()
    return np.array(scores)


def blended(ranking: list[Ranked], opinion: Numbers) -> list[Ranked]:
    top = ranking[: len(opinion)]
    fused = np.array([entry.score for entry in top])
    # Its logits are not standardised, so a reranker that finds all passages alike changes little.
    blend = fused / (fused.std() or 1) + opinion / LOGITS_PER_DEVIATION
    places = np.argsort(np.argsort(-opinion, kind="stable")) + 1
    top = [
        replace(e, ranks={**e.ranks, "reranker": int(place)}) for e, place in zip(top, places, strict=True)
    ]
    return reordered(top, [top[row] for row in np.argsort(-blend, kind="stable")]) + ranking[len(top) :]
