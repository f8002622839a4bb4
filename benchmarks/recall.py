"""Recall@10 of the HNSW graphs against exact search, with a collection's real vectors and questions."""

import argparse
from pathlib import Path

import numpy as np

from localhyde.api.collections import indexed
from localhyde.evaluation.collection import judged_questions
from localhyde.inference.installed import chosen
from localhyde.inference.loading import load_encoder
from localhyde.progress import silent
from localhyde.store import graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    collection, model = parser.parse_args().collection, chosen("encoder")
    questions = load_encoder(model).questions(
        [each.question for each in judged_questions(collection, "test")]
    )
    with (
        indexed(collection / "corpus.jsonl", model, silent) as searcher,
        searcher.scopes[0].store.reading() as sql,
    ):
        real = np.array(
            [np.frombuffer(half, "<f2") for (half,) in sql.execute("SELECT half FROM vectors")], np.float32
        )

    random, ids = np.random.default_rng(1), np.arange(len(real))
    for spread in (0, 0.02, 0.3):
        matrix = real * random.uniform(1 - spread, 1 + spread, (len(real), 1)).astype(np.float32)
        searchable = graph.Graph(graph.build(ids, matrix), [(ids, matrix)])
        found = sum(
            np.isin(searchable.nearest(vector, 10)[0], np.argsort(-matrix @ vector)[:10]).sum()
            for vector in questions
        )
        print(
            f"{model.name}, {len(real):,} vectors, lengths ±{spread:.0%}: {found / 10 / len(questions):.4f}"
        )


if __name__ == "__main__":
    main()
