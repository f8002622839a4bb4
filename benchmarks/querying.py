"""`hybrid` against txtai, warm and from a cold process. Both have the same passages and vectors."""

from statistics import fmean, median

import localhyde
from benchmarks.large_folder import prepare
from benchmarks.measuring import Peers, command, passages_of, seconds, versus
from benchmarks.setting import CACHE, COLLECTIONS, E5, checkpoint, environment, only_encoder, real_questions

_WARMING = 5


def querying(peers: Peers) -> None:
    questions = real_questions(100 + _WARMING)
    for size in (5000, 100_000):
        home = CACHE / f"querying-{size}"
        folder, target, vectors = home / "folder", home / "txtai", home / "vectors.npy"
        with only_encoder(E5) as model, environment(LOCALHYDE_HOME=home / "indexes"):
            prepare(folder, COLLECTIONS, size)
            with localhyde.open(folder) as index:
                if not target.exists():
                    texts = [passage.block.titled for passage in passages_of(index, vectors)]
                    prefixes = model.card.question_prefix, model.card.passage_prefix
                    request = {"prefixes": prefixes, "texts": texts, "vectors": vectors, "target": target}
                    peers("with_txtai", "index", checkpoint=checkpoint(E5), **request)
            with localhyde.open(folder) as index:
                ours = [seconds(index.search, question, "hybrid") for question in questions]
            theirs = peers("with_txtai", "search", target=target, questions=questions)
            warm = (1000 * fmean(each[_WARMING:]) for each in (theirs, ours))
            versus(f"Warm hybrid, mean, {size:,} passages", "txtai", *warm, 2, "ms")

            first = questions[:3]
            ours = [seconds(command, "search", question, folder, "--mode", "hybrid") for question in first]
            theirs = [seconds(peers, "with_txtai", "search", target=target, questions=[q]) for q in first]
            versus(f"Cold hybrid, median, {size:,} passages", "txtai", median(theirs), median(ours), 8)
