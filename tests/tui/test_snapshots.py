"""The main screens as text, at both sizes. UPDATE_SNAPSHOTS=1 writes them anew."""

import os
from pathlib import Path

import pytest
from rich.cells import cell_len

from localhyde.tui import keys
from tests.conftest import ENCODER, REPOSITORY, write_files
from tests.tui.driving import LARGE, SMALL, searching, started

sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "200x50"])


async def compare(user, name):
    await user.settle()
    path = Path(__file__).with_name("snapshots") / "{}-{}x{}.txt".format(name, *user.app.size)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(user.screen, "utf-8")
    assert user.screen == path.read_text("utf-8")


@sizes
async def test_screens_without_models(office, size):
    write_files(
        office,
        {"契約/通知書.txt": "解約の notice は三十日前までに書面で行うものとする。" * 3, "talk.mp3": b"\0"},
    )
    async with started(office, size) as user:
        await user.sees("no index yet")
        await compare(user, "first-run")
        await user.press("enter")
        await user.indexed()
        await compare(user, "welcome")
        await user.search("zebra")
        await compare(user, "no-hits")
        await user.search("notice 解約")
        await compare(user, "hits")
        assert {cell_len(row) for row in user.screen.splitlines() if row.endswith("│")} == {size[0]}
        for key, name in (("f3", "unsearched"), ("ctrl+f", "filter")):
            await user.press(key)
            await user.until(lambda: user.app.screen is not user.main and user.app.screen.is_mounted)
            await compare(user, name)
            await user.press("escape")


@sizes
async def test_refined_screen(office, models, size):
    """One hit, a given hypothesis and set points, so that no model's numbers reach the picture."""
    async with searching(office, size) as user:
        await user.search("type:md tuition -printer")
        await user.press("f2")
        await user.sees("Edit the hypotheses")
        await user.press(*"Fees are repaid.", "enter")
        await user.sees("Refined hits")
        await user.settle()
        if not user.panes.map.display:
            await user.press("ctrl+g")
            await user.settle()
        user.panes.map.points = {"Q": (0, 0), "S": (0.5, 0.5), "H1": (1, 1), "1": (0.5, 0.5)}
        user.panes.map.refresh()
        assert ENCODER in user.screen
        await compare(user, "refined")


async def test_help_and_the_guide_name_every_key(office):
    guide = (REPOSITORY / "docs" / "ui.md").read_text("utf-8")
    async with searching(office, LARGE) as user:
        await user.press("f1")
        await user.sees("network ban")
        for command in (*keys.COMMANDS, *keys.MOVES):
            assert command.meaning in user.screen
            assert f"`{keys.key_name(command.key)}`" in guide
