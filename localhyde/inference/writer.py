"""The writer: several replies to one prompt, from one batched decode."""

import threading
from collections.abc import Generator, Iterator
from pathlib import Path

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from localhyde.errors import ModelError
from localhyde.inference.llama import Llama, Sampler
from localhyde.inference.prompt import Prompt, Sampling

_SLOT = "LOCALHYDE-SLOT"
_TEXT_TOKENS = 384
# Reading in short steps lets a caller cancel while a long prompt is being read.
_READING_STEP = 32


class Writer:
    def __init__(self, path: Path, *, on_gpu: bool = False) -> None:
        self._llama = Llama(path, on_gpu=on_gpu)
        self._before, self._after = self._frame(path)
        self._kept: list[int] = []
        self._busy = threading.Lock()

    def _frame(self, path: Path) -> tuple[list[int], list[int]]:
        """The tokens that the model's own chat template puts around a user's message.

        Only these may be special tokens, so no question can close the turn or open another.
        """
        begin, end = self._llama.marks()
        try:
            formatter = Jinja2ChatFormatter(self._llama.chat_template, eos_token=end, bos_token=begin)
            chat = formatter(messages=[{"role": "user", "content": _SLOT}], enable_thinking=False).prompt
            before, after = chat.split(_SLOT)
        except (TemplateError, ValueError) as error:
            raise ModelError(f"{path} has no usable chat template. Use an instruct or chat model.") from error
        if self._llama.begins_with_mark() and not before.startswith(begin):
            before = begin + before
        return self._llama.tokens(before, special=True), self._llama.tokens(after, special=True)

    def write(self, prompt: Prompt, sampling: Sampling) -> Generator[list[str], None, None]:
        """Yield the replies so far after every step. Closing the generator stops the work."""
        with self._busy:
            llama = self._llama
            replies = [b""] * sampling.count
            fixed = self._before + llama.tokens(prompt.instruction)[:_TEXT_TOKENS]
            rest = llama.tokens(prompt.text)[:_TEXT_TOKENS] + self._after + llama.tokens(prompt.opening)
            for _ in self._read(fixed, rest):
                yield [""] * sampling.count

            samplers = [Sampler(sampling.temperature, sampling.seed + n) for n in range(sampling.count)]
            for sequence in range(1, sampling.count):
                llama.fork(sequence)
            rows = dict.fromkeys(range(sampling.count), -1)
            for step in range(sampling.tokens):
                drawn = {sequence: llama.sample(samplers[sequence], row) for sequence, row in rows.items()}
                for sequence, token in drawn.items():
                    replies[sequence] += llama.piece(token)
                yield [reply.decode(errors="ignore").strip() for reply in replies]
                if step + 1 == sampling.tokens:
                    return
                live = [sequence for sequence, token in drawn.items() if not llama.ends(token)]
                if not live:
                    return
                # llama.cpp multiplies four rows at a time, and three rows take longer than four. A
                # finished sequence rides along to fill the group.
                riders = [sequence for sequence in drawn if sequence not in live][: len(live) % 4 == 3]
                fed = sorted(live + riders)
                llama.decode([(drawn[n], len(fixed) + len(rest) + step, n) for n in fed], len(fed))
                rows = {sequence: fed.index(sequence) for sequence in live}

    def _read(self, fixed: list[int], rest: list[int]) -> Iterator[None]:
        """Read the prompt into sequence 0, keeping the instruction from the last call if it is the same.

        The two parts never share a batch, so the numbers do not depend on what was kept.
        """
        if not self._llama.rewind(len(fixed) if fixed == self._kept else 0):
            self._kept = []
            yield from self._feed(fixed, 0)
            self._kept = fixed
        yield from self._feed(rest, len(fixed))

    def _feed(self, tokens: list[int], start: int) -> Iterator[None]:
        entries = [(token, start + offset, 0) for offset, token in enumerate(tokens)]
        for offset in range(0, len(entries), _READING_STEP):
            yield
            last = offset + _READING_STEP >= len(entries)
            self._llama.decode(entries[offset : offset + _READING_STEP], outputs=last)
