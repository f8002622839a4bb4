"""The writer against llama-cpp-python's own API, and a whole `auto` search against LlamaIndex's HyDE."""

from statistics import fmean

from benchmarks.measuring import Peers, passages_of, seconds, versus
from benchmarks.setting import CACHE, COLLECTIONS, E5, checkpoint, environment, only_encoder, real_questions
from localhyde.api.collections import indexed
from localhyde.cli.terminal import progress
from localhyde.evaluation.collection import judged_questions
from localhyde.evaluation.metrics import ndcg
from localhyde.evaluation.runs import run
from localhyde.inference.installed import GGUF, chosen
from localhyde.inference.loading import load_writer
from localhyde.inference.prompt import Prompt, Sampling
from localhyde.progress import silent

_TOKENS = 56
_INSTRUCTION = "Please write a passage to answer the question.\nQuestion:"


def writing(peers: Peers) -> None:
    """The first question warms both up."""
    model, questions = chosen("writer"), real_questions(4)
    replies = (
        load_writer(model).write(Prompt(_INSTRUCTION, f" {q}"), Sampling(4, _TOKENS, 0.7)) for q in questions
    )
    ours = [seconds(list, steps) for steps in replies]
    prompts = [f"{_INSTRUCTION} {question}" for question in questions]
    theirs = peers("writers", "four_calls", gguf=model.path(GGUF), prompts=prompts, tokens=_TOKENS)
    work = f"Writing four passages of {_TOKENS} tokens, {model.name}"
    versus(work, "four high-level calls", fmean(theirs[1:]), fmean(ours[1:]), 2.3)


def auto(peers: Peers, count: int) -> None:
    with only_encoder(E5) as encoder:
        vectors = CACHE / "collections" / "vectors.npy"
    for name in ("scifact", "nfcorpus"):
        warming, *questions = judged_questions(COLLECTIONS / name, "test", count + 1)
        with (
            environment(LOCALHYDE_HOME=CACHE),
            progress() as report,
            indexed(COLLECTIONS / name / "corpus.jsonl", encoder, report) as searcher,
        ):
            with searcher.scopes[0].store.writing() as sql:
                sql.execute("DELETE FROM hypotheses")  # So that no question has been seen before.
            names = [passage.relative for passage in passages_of(searcher, vectors)]
            searcher.search(warming.question, route=False)
            ours = run(searcher.search, questions, "auto", silent).summary()
        _, *theirs = peers(
            "writers",
            "hyde",
            gguf=chosen("writer").path(GGUF),
            checkpoint=checkpoint(E5),
            prefixes=(encoder.card.question_prefix, encoder.card.passage_prefix),
            names=names,
            vectors=vectors,
            questions=[each.question for each in (warming, *questions)],
        )
        quality = fmean(100 * ndcg(found, q.grades) for (_, found), q in zip(theirs, questions, strict=True))
        work = (
            f"Warm auto, {name}, nDCG@10 {ours['ndcg@10']:.1f}, the writer ran for {ours['writer_share']:.0%}"
        )
        peer = f"LlamaIndex (nDCG@10 {quality:.1f})"
        versus(work, peer, fmean(taken for taken, _ in theirs), ours["mean_ms"] / 1000, 4)
