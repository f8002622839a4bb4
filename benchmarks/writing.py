"""Writing four passages in one batch, and a whole warm `auto` search, against llama-cpp-python's own API."""

import argparse
import time
from pathlib import Path
from statistics import fmean

import llama_cpp

from localhyde.api.collections import indexed
from localhyde.cores import usable_cores
from localhyde.evaluation.collection import judged_questions
from localhyde.evaluation.runs import run
from localhyde.inference.installed import GGUF, chosen
from localhyde.inference.loading import load_writer
from localhyde.inference.prompt import Prompt, Sampling
from localhyde.progress import silent

TOKENS = 56
INSTRUCTION = "Please write a passage to answer the question.\nQuestion:"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="+", type=Path, help="in BEIR layout; `auto` is timed on each")
    parser.add_argument("--questions", type=int, default=4, help="for the comparison of writers")
    parser.add_argument("--searches", type=int, default=12, help="per collection")
    given = parser.parse_args()
    model = chosen("writer")
    writer, cores = load_writer(model), usable_cores()
    peer = llama_cpp.Llama(str(model.path(GGUF)), n_threads=cores, n_threads_batch=cores, verbose=False)

    ours, theirs = [], []
    for judged in judged_questions(given.collections[0], "test", given.questions + 1):
        start = time.perf_counter()
        list(writer.write(Prompt(INSTRUCTION, f" {judged.question}"), Sampling(4, TOKENS, 0.7)))
        middle = time.perf_counter()
        for seed in range(1, 5):
            message = {"role": "user", "content": f"{INSTRUCTION} {judged.question}"}
            peer.create_chat_completion([message], max_tokens=TOKENS, temperature=0.7, seed=seed)
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
    batched, sequential = fmean(ours[1:]), fmean(theirs[1:])  # The first question warms both up.
    print(f"{model.name}, four passages of {TOKENS} tokens")
    print(
        f"four high-level calls: {sequential:.2f} s; one batch: {batched:.2f} s, {sequential / batched:.2f}x"
    )

    for collection in given.collections:
        questions = judged_questions(collection, "test", given.searches + 1)
        with indexed(collection / "corpus.jsonl", chosen("encoder"), silent) as searcher:
            # Hypotheses are cached by temperature too, so a hair's difference makes every question unseen.
            unseen = 0.7 + time.time() % 1 * 1e-6
            searcher.search(questions[0].question, route=False, temperature=unseen)
            summary = run(searcher, questions[1:], "auto", silent, temperature=unseen).summary()
        seconds = summary["mean_ms"] / 1000
        print(
            f"auto on {collection.name}: {seconds:.2f} s, {seconds / sequential:.2f} of the four calls; "
            f"the writer ran for {summary['writer_share']:.0%}"
        )


if __name__ == "__main__":
    main()
