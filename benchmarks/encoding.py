"""Encoding speed on Contriever's architecture, against sentence-transformers in the same run.

The peer runs in an environment of its own, which needs `pip install sentence-transformers`.
"""

import argparse
import json
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from localhyde.evaluation.collection import records
from localhyde.inference.cards import Card
from localhyde.inference.installed import GRAPH, TOKENIZER, Model
from localhyde.inference.network import Network
from localhyde.inference.tokenizer import Tokenizer
from localhyde.provision.export import export, mean_cosine

WINDOW = 256
PEER = """
import json, sys, time
from sentence_transformers import SentenceTransformer
folder, window, texts = json.load(sys.stdin)
model = SentenceTransformer(folder, device="cpu")
model.max_seq_length = window
model.encode(texts[:2])
rates = {}
for batch in (1, 8, 32):
    start = time.perf_counter()
    vectors = model.encode(texts, batch_size=batch)
    rates[batch] = len(texts) / (time.perf_counter() - start)
print(json.dumps([rates, vectors.tolist()]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer_python", help="the Python of the peer's environment")
    parser.add_argument("--repository", default="google-bert/bert-base-uncased")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/collections/scifact/corpus.jsonl"))
    parser.add_argument("--passages", type=int, default=64)
    given = parser.parse_args()
    texts = [f"{title} {text}" for _, title, text in islice(records(given.corpus), given.passages)]
    checkpoint = snapshot_download(
        given.repository, allow_patterns=["config.json", "tok*.json", "model.safetensors"]
    )

    with tempfile.TemporaryDirectory() as folder:
        card = Card("benchmark", "encoder", window=WINDOW, normalise=False)
        model = export(Path(checkpoint), Model(card, Path(folder), "", ""))
        network = Network(model.folder / GRAPH, Tokenizer(model.folder / TOKENIZER), WINDOW)
    network.run(texts[:2])
    start = time.perf_counter()
    ours = network.run(texts)
    rate = len(texts) / (time.perf_counter() - start)

    request = json.dumps([checkpoint, WINDOW, texts])
    rates, theirs = json.loads(
        subprocess.check_output([given.peer_python, "-c", PEER], input=request, text=True)
    )
    for batch, their_rate in rates.items():
        print(f"sentence-transformers, batches of {batch}: {their_rate:.1f} passages/s")
    print(f"localhyde ({model.form}): {rate:.1f} passages/s, {rate / max(rates.values()):.2f}x the best")
    print(f"mean cosine between the two: {mean_cosine(ours, np.array(theirs)):.4f}")


if __name__ == "__main__":
    main()
