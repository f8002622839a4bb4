"""sentence-transformers, and fastembed on standard exports, each at several batch sizes."""

import json
import shutil
import time
from pathlib import Path

from serving import serve

BATCHES = 1, 8, 32
INPUTS = "input_ids", "attention_mask", "token_type_ids"


def timed(encode, texts):
    encode(texts[:2], 2)
    rates = {}
    for batch in BATCHES:
        start = time.perf_counter()
        vectors = encode(texts, batch)
        rates[batch] = len(texts) / (time.perf_counter() - start)
    return {"rate": max(rates.values()), "vectors": [vector.tolist() for vector in vectors]}


def exported(checkpoint, folder, window):
    """By torch.onnx, and from that by onnxruntime's dynamic quantization."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class Plain(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(checkpoint, attn_implementation="eager").eval()

        def forward(self, *inputs):
            return self.model(**dict(zip(INPUTS, inputs, strict=True))).last_hidden_state

    if not (folder / "int8.onnx").exists():
        shutil.copytree(
            checkpoint, folder, ignore=shutil.ignore_patterns("*.safetensors"), dirs_exist_ok=True
        )
        mask = torch.tensor([[1] * 8, [1] * 5 + [0] * 3])
        axes = {name: {0: "batch", 1: "tokens"} for name in (*INPUTS, "output")}
        names = {"input_names": [*INPUTS], "output_names": ["output"], "dynamic_axes": axes}
        torch.onnx.export(Plain().eval(), (mask, mask, mask * 0), folder / "fp32.onnx", dynamo=False, **names)
        quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx", per_channel=True, reduce_range=True)
    settings = {"model_max_length": window, "max_length": window, "pad_token": "[PAD]"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    (folder / "special_tokens_map.json").write_text("{}")
    return folder


def fastembed(checkpoint, cache, form, window, texts, cores):
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    folder = exported(checkpoint, Path(cache), window)
    width = json.loads((folder / "config.json").read_text())["hidden_size"]
    TextEmbedding.add_custom_model(
        "own", PoolingType.MEAN, False, ModelSource(hf="own"), width, f"{form}.onnx"
    )
    model = TextEmbedding("own", specific_model_path=str(folder), threads=cores, cuda=False)
    return timed(lambda texts, batch: list(model.embed(texts, batch_size=batch)), texts)


def sentence_transformers(checkpoint, window, texts, cores, device):
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(cores)
    model = SentenceTransformer(checkpoint, device=device)
    model.max_seq_length = window
    return timed(lambda texts, batch: model.encode(texts, batch_size=batch), texts)


serve(fastembed, sentence_transformers)
