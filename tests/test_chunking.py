from hypothesis import given
from hypothesis import strategies as st

from localhyde.documents.chunking import LONGEST, passages
from localhyde.documents.model import Block
from localhyde.indexing.encoders import window_of
from localhyde.inference.installed import chosen
from localhyde.inference.loading import load_tokenizer

PIECES = ["word ", "An end. ", "\n", "\n\n", "合同。", "x" * 700, "Long clause " * 40, " ", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@given(texts, st.integers(30, 3000), st.sampled_from(["line", "row"]), st.sampled_from(["", "Head " * 90]))
def test_nothing_is_lost_and_everything_fits_and_knows_its_line(text, window, unit, heading):
    cut = list(passages(Block(text, heading, line=7, unit=unit), lambda titled: len(titled) <= window))

    assert "".join("".join(passage.text.split()) for passage in cut) == "".join(text.split())
    at = 0
    for passage in cut:
        assert len(passage.titled) <= window
        assert len(passage.text) <= LONGEST
        at = text.index(passage.text, at)
        assert passage.line == 7 + text.count("\n", 0, at)
        at += len(passage.text)


def test_a_long_wrapped_paragraph_is_cut_between_sentences():
    text = " ".join(f"Clause {n} binds Dr. Ames and\nevery later owner." for n in range(300))
    cut = list(passages(Block(text), lambda titled: True))

    assert len(cut) > 3
    assert all(passage.text.startswith("Clause") and passage.text.endswith("owner.") for passage in cut)


def test_a_heading_stays_with_the_paragraph_under_it():
    cut = list(passages(Block("# Rent\n\n" + "Rent is due monthly. " * 70), lambda titled: True))
    assert len(cut) == 1


def test_dense_text_fits_the_real_window(models):
    encoder = chosen("encoder")
    text = "本合同自签署之日起生效" * 200 + " " + " ".join(f"{n:x}-{n * 7919}" for n in range(900))
    cut = list(passages(Block(text, "Codes"), window_of(encoder)))

    assert max(len(load_tokenizer(encoder).encode(p.titled)) for p in cut) <= encoder.card.window
    assert "".join(passage.text for passage in cut).replace(" ", "") == text.replace(" ", "")
