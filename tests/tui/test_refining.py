"""Everything that runs a model."""

import numpy as np
import pytest

from localhyde.tui.projection import project
from tests.tui.driving import LARGE, searching

pytestmark = pytest.mark.usefixtures("models")
BRIEF = {"mode": "hyde", "hypotheses": 2, "length": 5}
ENDLESS = {"mode": "hyde", "hypotheses": 16, "length": 192}


async def test_enter_writes_labelled_hypotheses_and_maps_them(office):
    async with searching(office, LARGE, search=BRIEF) as user:
        await user.search("money back")
        await user.press("enter")
        await user.settle()
        assert len(user.panes.hypotheses.texts) == 2
        assert "invented text, not from your files" in user.screen
        assert "Refined hits" in user.screen or user.panes.results.weak
        assert set(user.panes.map.points) == {"Q", "S", "H1", "H2", "1", "2", "3", "4"}
        await user.press("ctrl+g")
        assert not user.panes.map.display


async def test_a_skipped_writer_says_why_and_a_second_enter_runs_it(office):
    async with searching(office, search=BRIEF | {"mode": "auto"}) as user:
        await user.search('"rear tray"')
        await user.press("enter")
        await user.sees("The writer did not run")
        await user.press("enter")
        await user.until(lambda: len(user.panes.results.hypotheses) == 2)


@pytest.mark.parametrize("key", ["s", "escape"])
async def test_a_key_stops_the_writer(office, key):
    async with searching(office, search=ENDLESS) as user:
        await user.search("refund")
        await user.press("enter")
        await user.until(lambda: any(user.panes.hypotheses.texts))
        await user.press(key)
        await user.settle()
        assert not user.panes.hypotheses.writing
        assert user.names and not user.panes.results.hypotheses
        with user.main.index.scopes[0].store.reading() as sql:
            assert sql.execute("SELECT count(*) FROM hypotheses").get == 0  # A finished set would be here.


async def test_an_edited_hypothesis_moves_the_hits_but_not_the_selection(office):
    async with searching(office, search=BRIEF | {"question_weight": 0}) as user:
        await user.search("tuition refund")
        await user.press("down", "up", "f2")
        await user.sees("Edit the hypotheses")
        await user.press(*"printer jams", "enter")
        await user.until(lambda: user.names[0] == "it/printer.md")
        await user.settle()
        hits = user.panes.hit_list
        assert user.panes.results.hypotheses == ["printer jams"]
        assert user.selected == "handbook.md"
        assert (hits.movement(0)[0], hits.movement(hits.place)) == ("▲", f"▼{hits.place}")


async def test_without_a_matched_word_the_closest_sentence_leads(office):
    async with searching(office) as user:
        await user.search("path:lease money")
        await user.until(lambda: user.panes.hit_list.selected.closest)
        assert user.panes.hit_list.selected.snippet(40)[0].startswith("The deposit")


async def test_weak_hits_are_called_weak(office):
    async with searching(office) as user:
        await user.search("quasar redshift")
        assert "Weak: nothing looks relevant" in user.screen


async def test_more_like_this_and_back(office):
    async with searching(office) as user:
        await user.search("tuition")
        before = user.names
        await user.press("ctrl+l")
        await user.sees("More like it")
        assert sorted(user.names) == sorted(before[1:])
        await user.press("escape")
        await user.until(lambda: user.names == before)


async def test_mode_and_style_are_switched_and_the_style_is_remembered(office):
    async with searching(office) as user:
        await user.search("printer")
        await user.press("ctrl+t")
        await user.sees("Words only")
        await user.press("down", "down", "enter")
        await user.until(lambda: user.panes.results.mode == "keyword")
        await user.press("ctrl+s")
        await user.sees("your own")
        await user.press("end", "enter")
        await user.sees("Instruction")
        await user.press(*"Rhyme.", "enter")
        await user.until(lambda: user.main.top.style == user.main.index.style == "Rhyme.")


def test_the_map_keeps_the_search_vector_between_its_parts():
    question, hypothesis, *hits = np.random.default_rng(0).normal(size=(6, 32))
    vectors = {"Q": question, "H1": hypothesis, "S": (question + hypothesis) / 2}
    points = project(vectors | {str(n): hit for n, hit in enumerate(hits)})
    assert points["S"] == pytest.approx(np.mean([points["Q"], points["H1"]], axis=0))
    assert project({"Q": question}) == {"Q": (0.5, 0.5)}
