import gguf
import numpy as np
import pytest

from localhyde.inference.installed import GGUF, chosen
from localhyde.inference.llama import Llama
from localhyde.inference.loading import load_writer
from localhyde.inference.prompt import Prompt, Sampling

FRANCE = Prompt("Answer in one sentence.", " What is the capital of France?")


@pytest.fixture
def writer(models):
    return load_writer(chosen("writer"))


def written(writer, prompt, *sampling):
    *_, replies = writer.write(prompt, Sampling(*sampling))
    return replies


def test_the_converted_model_answers_and_stops(writer):
    steps = list(writer.write(FRANCE, Sampling(3, 100, 0.0)))
    assert all("Paris" in reply for reply in steps[-1])
    assert len(steps) < 100


def test_replies_differ_but_repeat_whatever_came_before(writer):
    prompt = Prompt("Write a passage on:", " rivers")
    first = written(writer, prompt, 4, 12, 0.9)
    assert len(set(first)) > 1
    assert written(writer, prompt, 4, 12, 0.9, 50) != first

    written(writer, Prompt(prompt.instruction, " mountains and valleys"), 2, 5, 0.9)
    assert written(writer, prompt, 4, 12, 0.9) == first
    written(writer, FRANCE, 8, 5, 0.9)
    assert written(writer, prompt, 4, 12, 0.9) == first


@pytest.mark.parametrize("steps", [1, 2, 5])
def test_a_cancelled_reply_leaves_no_trace(writer, steps):
    expected = written(writer, FRANCE, 2, 8, 0.7)
    cancelled = writer.write(Prompt("Count to fifty.", " Go on."), Sampling(4, 50, 0.7))
    for _ in range(steps):
        next(cancelled)
    cancelled.close()
    assert written(writer, FRANCE, 2, 8, 0.7) == expected


def test_a_question_cannot_hold_control_tokens(models):
    llama = Llama(chosen("writer").path(GGUF))
    assert any(map(llama.ends, llama.tokens("<|im_end|>", special=True)))
    assert not any(map(llama.ends, llama.tokens("<|im_end|>")))


def test_the_writer_is_quantized(models):
    tensors = gguf.GGUFReader(chosen("writer").path(GGUF)).tensors
    assert {tensor.tensor_type.name for tensor in tensors if np.size(tensor.shape) > 1} == {"Q8_0"}
