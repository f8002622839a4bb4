"""txtai's hybrid index, which returns the text of its hits as localhyde does."""

import time

import numpy as np
from serving import serve


def opened(cores, **settings):
    import torch
    from txtai import Embeddings

    torch.set_num_threads(cores)
    return Embeddings(**settings)


def index(cores, checkpoint, prefixes, texts, target, vectors=None):
    """`vectors` names a file that spares it the encoding."""
    instructions = dict(zip(("query", "data"), prefixes, strict=True))
    embeddings = opened(
        cores, path=checkpoint, hybrid=True, content=True, gpu=False, instructions=instructions
    )
    if vectors:
        rows = iter(np.load(vectors))
        embeddings.model.encode = lambda data, category=None: np.array([next(rows) for _ in data])
    embeddings.index(texts)
    embeddings.save(target)
    return embeddings.count()


def search(cores, target, questions):
    """Seconds for each."""
    embeddings, seconds = opened(cores).load(target), []
    for question in questions:
        start = time.perf_counter()
        assert len(embeddings.search(question, 10)) == 10
        seconds.append(time.perf_counter() - start)
    return seconds


serve(index, search)
