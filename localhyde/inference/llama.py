"""llama.cpp's C interface: one model, one context and batched decoding."""

import ctypes
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp as c

from localhyde.cores import usable_cores
from localhyde.errors import ModelError

CONTEXT = 4096
BATCH = 512
SEQUENCES = 16
_ALL_LAYERS = 999

# llama.cpp's log would tear the UI. Failures reach us as return values.
_discard = c.llama_log_callback(lambda level, text, data: None)


def start_backend() -> None:
    c.llama_log_set(_discard, ctypes.c_void_p(0))
    c.llama_backend_init()


def sees_gpu() -> bool:
    start_backend()
    return bool(c.llama_supports_gpu_offload())


def _free(batch: Any, context: Any, model: Any) -> None:
    c.llama_batch_free(batch)
    c.llama_free(context)
    c.llama_model_free(model)


class Llama:
    def __init__(self, path: Path, *, on_gpu: bool = False) -> None:
        start_backend()
        loading = c.llama_model_default_params()
        loading.n_gpu_layers = _ALL_LAYERS if on_gpu else 0
        model = c.llama_model_load_from_file(bytes(path), loading)
        settings = c.llama_context_default_params()
        settings.offload_kqv = settings.op_offload = on_gpu
        settings.n_ctx, settings.n_batch, settings.n_seq_max = CONTEXT, BATCH, SEQUENCES
        settings.n_threads = settings.n_threads_batch = usable_cores()
        settings.kv_unified = True  # Sequences then share the prompt's cells instead of copying them.
        context = model and c.llama_init_from_model(model, settings)
        if not model or not context:
            if model:
                c.llama_model_free(model)
            raise ModelError(
                f"llama.cpp cannot load {path}. Use a whole GGUF chat model that fits in memory."
            )
        self._context: Any = context
        self._memory: Any = c.llama_get_memory(context)
        self._vocabulary: Any = c.llama_model_get_vocab(model)
        self._batch: Any = c.llama_batch_init(BATCH, 0, 1)
        self.chat_template = (c.llama_model_chat_template(model, None) or b"").decode()
        # Not at exit: a daemon thread may still be decoding.
        weakref.finalize(self, _free, self._batch, context, model).atexit = False

    def marks(self) -> tuple[str, str]:
        """The text of the tokens that begin and end a sequence."""
        begin, end = (
            self.piece(token(self._vocabulary), special=True).decode()
            for token in (c.llama_vocab_bos, c.llama_vocab_eos)
        )
        return begin, end

    def begins_with_mark(self) -> bool:
        return bool(c.llama_vocab_get_add_bos(self._vocabulary))

    def tokens(self, text: str, *, special: bool = False) -> list[int]:
        data = text.encode(errors="replace")
        buffer = (c.llama_token * (len(data) + 8))()
        return buffer[
            : c.llama_tokenize(self._vocabulary, data, len(data), buffer, len(buffer), False, special)
        ]

    def piece(self, token: int, *, special: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        size = c.llama_token_to_piece(self._vocabulary, token, buffer, 256, 0, special) if token >= 0 else 0
        return buffer.raw[: max(size, 0)]

    def ends(self, token: int) -> bool:
        return bool(c.llama_vocab_is_eog(self._vocabulary, token))

    def decode(self, entries: Sequence[tuple[int, int, int]], outputs: int) -> None:
        """Feed (token, position, sequence) entries. The last `outputs` of them can then be sampled."""
        batch = self._batch
        batch.n_tokens = len(entries)
        for row, (token, position, sequence) in enumerate(entries):
            batch.token[row], batch.pos[row] = token, position
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, sequence
            batch.logits[row] = row >= len(entries) - outputs
        if c.llama_decode(self._context, batch):
            raise ModelError("The writer ran out of room. Ask for fewer or shorter hypotheses.")

    def rewind(self, position: int) -> bool:
        """Keep only the first tokens of sequence 0. Recurrent models cannot, and then keep nothing."""
        for sequence in range(1, SEQUENCES):
            c.llama_memory_seq_rm(self._memory, sequence, -1, -1)
        if position and c.llama_memory_seq_rm(self._memory, 0, position, -1):
            return True
        c.llama_memory_clear(self._memory, False)
        return False

    def fork(self, sequence: int) -> None:
        c.llama_memory_seq_cp(self._memory, 0, sequence, -1, -1)

    def sample(self, sampler: "Sampler", row: int) -> int:
        return int(c.llama_sampler_sample(sampler.chain, self._context, row))


class Sampler:
    def __init__(self, temperature: float, seed: int) -> None:
        self.chain: Any = c.llama_sampler_chain_init(c.llama_sampler_chain_default_params())
        weakref.finalize(self, c.llama_sampler_free, self.chain).atexit = False
        for stage in (
            c.llama_sampler_init_top_k(40),
            c.llama_sampler_init_temp(temperature),
            c.llama_sampler_init_dist(seed),
        ):
            c.llama_sampler_chain_add(self.chain, stage)
