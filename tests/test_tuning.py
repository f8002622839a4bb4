"""`tune` and `eval` on a folder whose users have a jargon that its documents lack."""

import json
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import localhyde
from localhyde.evaluation.statistics import estimate
from localhyde.store.judgements import Judgement
from tests.conftest import cli, names
from tests.safety.support import raw_bytes

JARGON = {
    "giraffe": "Staff receive 25 days of annual leave.",
    "volcano": "Travel expenses are repaid within a month.",
    "trumpet": "Visitors sign in at the reception desk.",
    "glacier": "Laptops are replaced every four years.",
    "pancake": "The car park closes at midnight.",
    "submarine": "Overtime is paid at one and a half times the rate.",
}
FILES = {f"{n}.txt": text for n, text in enumerate(JARGON.values())} | {
    f"about-{word}.txt": f"A {word} is in the picture." for word in JARGON
}
# Half of the questions also have a word of their document, as some real ones would.
JUDGED = [
    Judgement(form.format(word, text.split()[1]), f"{n}.txt", "", 1)
    for n, (word, text) in enumerate(JARGON.items())
    for form in ("{} rule", "the {} policy", "our {} rules", "{} {}", "{} {} rule", "policy on {} {}")
]


@pytest.fixture
def index(own_models, indexed):
    return indexed(FILES)


def test_a_tuning_that_wins_is_kept_used_for_new_questions_and_undone(index):
    def hits(mode="auto", searched=index):
        return [(hit.path.name, hit.score) for hit in searched.search("what is the volcano rule", mode).hits]

    before, dense = hits(), hits("dense")
    index.add_judgements(JUDGED)
    tuned = index.tune()
    assert tuned.kept
    assert tuned.gain.low > 0
    assert tuned.after.ndcg > tuned.before.ndcg + 10
    assert (before[0][0], hits()[0][0], hits("hybrid")[0][0]) == ("about-volcano.txt", "1.txt", "1.txt")
    assert hits("dense") == dense
    assert index.evaluate(["hybrid", "keyword"]).difference("hybrid", "keyword").above_zero
    assert not index.tune().kept

    after = hits()
    index.close()
    with localhyde.open(index.root, rebuild=True) as rebuilt:
        rebuilt.update()
        assert hits(searched=rebuilt) == after
        assert "undone" in cli("tune", index.root, "--undo").stderr
        assert hits(searched=rebuilt) == before
        assert (rebuilt.untune(), len(rebuilt.judgements())) == (False, len(JUDGED))


def test_what_was_learnt_of_a_deleted_file_goes_with_it(index):
    index.add_judgements([*JUDGED, Judgement("qzxmarker", "1.txt", "", 1)])
    assert index.tune().kept
    (index.root / "1.txt").unlink()
    index.update()
    assert b"qzx" not in raw_bytes()
    assert names(index.search("volcano rule", "hybrid"))[0] == "about-volcano.txt"
    assert names(index.search("trumpet rule", "hybrid"))[0] == "2.txt"


def test_no_question_is_measured_with_its_own_judgements(index):
    odd = Judgement("quantum chromodynamics", "4.txt", "", 1)
    index.add_judgements([*JUDGED, odd])
    assert index.tune().kept
    run = index.evaluate(["hybrid"]).runs["hybrid"]
    measured = run.rankings[[each.question for each in run.questions].index(odd.question)]
    assert names(index.search(odd.question, "hybrid"))[0] == "4.txt" != measured[0]


def test_few_or_shuffled_judgements_change_nothing_and_say_why(index, tmp_path):
    (tmp_path / "ten.csv").write_text("".join(f"{each.question},{each.path}\n" for each in JUDGED[:10]))
    few = json.loads(cli("tune", index.root, "--judgements", tmp_path / "ten.csv", "--json").stdout)
    assert (few["kept"], "only 10 of the 30" in few["reason"]) == (False, True)

    index.clear_judgements()
    paths = random.Random(1).sample([each.path for each in JUDGED], len(JUDGED))
    index.add_judgements([each._replace(path=path) for each, path in zip(JUDGED, paths, strict=True)])
    shuffled = index.tune()
    assert (shuffled.kept, "shuffle" in shuffled.reason, index.tuned) == (False, True, False)


def test_a_tuning_does_not_outlive_its_encoder(index, own_models):
    index.add_judgements(JUDGED)
    assert index.tune().kept
    index.close()
    shutil.copytree(own_models / "all-MiniLM-L6-v2", own_models / "other")
    manifest = json.loads((own_models / "other/manifest.json").read_bytes())
    manifest["card"]["name"] = "other"
    (own_models / "other/manifest.json").write_text(json.dumps(manifest))
    with localhyde.open(index.root, rebuild=True, encoder="other") as other:
        other.update()
        assert (other.tuned, len(other.judgements())) == (False, len(JUDGED))


def test_eval_on_a_folder_gives_intervals_and_a_verdict(models, indexed):
    index = indexed(FILES)
    assert "judgements add" in cli("eval", index.root).stderr
    index.add_judgements(JUDGED[::6])
    done = json.loads(cli("eval", index.root, "--json", "--length", "2").stdout)
    modes = {each["mode"]: each for each in done["modes"]}
    low, high = modes["dense"]["ndcg@10_interval"]
    assert low < modes["dense"]["ndcg@10"] < high
    assert modes["auto"]["over_hybrid"]["mean"] == pytest.approx(
        modes["auto"]["ndcg@10"] - modes["hybrid"]["ndcg@10"]
    )
    assert done["verdict"].startswith("HyDE changes")


@given(st.integers(0, 99))
def test_an_interval_is_about_two_standard_errors_wide_on_each_side(seed):
    values = np.random.default_rng(seed).normal(3, 10, 60)
    mean, low, high = estimate(values)
    assert [mean - low, high - mean] == pytest.approx([1.96 * values.std() / 60**0.5] * 2, rel=0.2)
