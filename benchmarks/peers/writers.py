"""llama-cpp-python's own API, and LlamaIndex's HyDE on it. Each is given all the cores."""

import time

import numpy as np
from serving import serve


def four_calls(gguf, cores, prompts, tokens):
    from llama_cpp import Llama

    model, seconds = Llama(gguf, n_threads=cores, n_threads_batch=cores, verbose=False), []
    for prompt in prompts:
        start = time.perf_counter()
        for seed in range(1, 5):
            message = {"role": "user", "content": prompt}
            model.create_chat_completion([message], max_tokens=tokens, temperature=0.7, seed=seed)
        seconds.append(time.perf_counter() - start)
    return seconds


def hyde(gguf, cores, checkpoint, prefixes, names, vectors, questions):
    """The seconds and the ranked documents of each question. No answer is synthesised."""
    from llama_index.core import VectorStoreIndex
    from llama_index.core.indices.query.query_transform import HyDEQueryTransform
    from llama_index.core.schema import TextNode
    from llama_index.embeddings.huggingface import HuggingFaceEmbedding
    from llama_index.llms.llama_cpp import LlamaCPP

    encoder = HuggingFaceEmbedding(
        checkpoint, query_instruction=prefixes[0], text_instruction=prefixes[1], device="cpu"
    )
    rows = zip(names, np.load(vectors).tolist(), strict=True)
    nodes = [TextNode(text=name, embedding=vector) for name, vector in rows]
    retriever = VectorStoreIndex(nodes, embed_model=encoder).as_retriever(similarity_top_k=30)
    threads = {"n_threads": cores, "n_threads_batch": cores}
    transform = HyDEQueryTransform(LlamaCPP(model_path=gguf, model_kwargs=threads, verbose=False))
    replies = []
    for question in questions:
        start = time.perf_counter()
        found = retriever.retrieve(transform(question))
        replies.append((time.perf_counter() - start, list(dict.fromkeys(each.text for each in found))))
    return replies


serve(four_calls, hyde)
