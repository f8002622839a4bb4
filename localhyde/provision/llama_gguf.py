"""A Llama-architecture checkpoint as a quantized GGUF file."""

import ctypes
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np

from localhyde.cores import usable_cores
from localhyde.errors import ModelError
from localhyde.inference.llama import start_backend
from localhyde.provision.checkpoint import Array, read_json, tensors

_SMOLLM_SPLITTING = ["Digits", "ByteLevel"]


def convert(folder: Path, target: Path) -> None:
    """Write the checkpoint in half precision."""
    config, tokenizer = read_json(folder, "config.json"), read_json(folder, "tokenizer.json")
    splitting = [step["type"] for step in (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", [])]
    if config.get("model_type") != "llama" or config.get("rope_scaling") or splitting != _SMOLLM_SPLITTING:
        raise ModelError(
            f"{folder} is not of the SmolLM family, so it cannot be converted. Add a GGUF of it."
        )
    heads, shared_heads = config["num_attention_heads"], config["num_key_value_heads"]
    file = gguf.GGUFWriter(target, "llama", use_temp_file=False)
    file.add_block_count(config["num_hidden_layers"])
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_head_count(heads)
    file.add_head_count_kv(shared_heads)
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])
    file.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(file, config, tokenizer)
    file.add_chat_template(read_json(folder, "tokenizer_config.json").get("chat_template"))

    # The header lists every tensor, so the checkpoint is read twice rather than held in memory.
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, array in tensors(folder):
        kind = _stored_as(array)
        known_as = names.get_name(name, try_suffixes=(".weight",)) or name
        file.add_tensor_info(known_as, array.shape, kind, array.size * kind.itemsize)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_ti_data_to_file()
    for name, array in tensors(folder):
        if "q_proj" in name or "k_proj" in name:
            array = _interleave(array, heads if "q_proj" in name else shared_heads)
        file.write_tensor_data(array.astype(_stored_as(array)))
    file.close()


def _stored_as(array: Array) -> np.dtype[Any]:
    return np.dtype(np.float16 if array.ndim > 1 else np.float32)


def _interleave(weight: Array, heads: int) -> Array:
    """The checkpoint rotates a head's two halves against each other; llama.cpp rotates neighbours."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def _add_tokenizer(file: gguf.GGUFWriter, config: Any, tokenizer: Any) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    file.add_token_list(tokens)
    file.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    file.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    file.add_bos_token_id(config["bos_token_id"])
    file.add_eos_token_id(config["eos_token_id"])
    file.add_add_bos_token(False)


def quantize(source: Path, target: Path, quantization: str) -> None:
    start_backend()
    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantization}")
    settings.nthread = usable_cores()
    pointer: Any = ctypes.byref(settings)
    if llama_cpp.llama_model_quantize(bytes(source), bytes(target), pointer):
        raise ModelError(f"llama.cpp could not write {target}. Free some disk space and try again.")
