"""Answering a question, and marking hits."""

from tests.tui.driving import searching


async def test_an_answer_lists_its_sources_and_a_citation_goes_to_its_own(office, models):
    async with searching(office) as user:
        await user.search("When is lunch served and how are printer jams cleared?")
        await user.press("f5")
        await user.settle()
        assert user.names == ["legal/catering.txt", "it/printer.md"]
        assert "Sources" in user.screen
        y, row = next((y, row) for y, row in enumerate(user.screen.splitlines()) if "[2]" in row)
        await user.pilot.click(offset=(row.index("[2]") + 1, y))
        await user.until(lambda: user.panes.preview.match.path.name == "printer.md")
        await user.press("escape")
        await user.settle()
        assert not user.panes.answer.display
        assert len(user.names) == 4


async def test_no_answer_is_said_plainly(office):
    async with searching(office) as user:
        await user.search("How do volcanoes form?")
        await user.press("f5")
        await user.sees("No answer was found")


async def test_marks_are_shown_stored_and_taken_back(office):
    async with searching(office) as user:
        await user.search("notice")
        first, second = user.names
        await user.press("f8", "down", "f9")
        await user.sees("✗")
        await user.search("tray")
        assert "✓" not in user.screen
        await user.search("notice")
        await user.sees(f"✓ {first}")
        assert {each.path: each.grade for each in user.main.index.judgements()} == {first: 1, second: 0}
        await user.press("f8")
        await user.until(lambda: "✓" not in user.screen)
        assert [each.path for each in user.main.index.judgements()] == [second]

        await user.press("ctrl+n")
        await user.sees("Marks so far: 1")
        await user.press("down", "enter")
        await user.sees("only 0 of the 30")
