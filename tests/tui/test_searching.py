"""Typing, moving through hits, and reading them."""

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual import events

from localhyde.tui.messages import PAGE, Answered
from localhyde.tui.wrapping import wrap
from tests.conftest import write_files
from tests.tui.driving import searching


def chapters(count, walruses):
    return "".join(
        f"## Chapter {n}\n\nOn day {n} {'a walrus' if n in walruses else 'nothing'} was seen.\n\n"
        for n in range(count)
    )


@given(st.text("ab 解約é\n", max_size=60), st.integers(2, 12))
def test_wrapping_fits_the_width_and_loses_nothing(text, width):
    lines = [text[start:end] for start, end in wrap(text, width)]
    assert all(cell_len(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


async def test_the_last_word_is_a_prefix_and_arrows_leave_the_focus_alone(office):
    async with searching(office) as user:
        await user.search("noti")
        assert sorted(user.names) == ["legal/catering.txt", "legal/lease.txt"]
        await user.press("down")
        await user.settle()
        assert user.selected == user.names[1] == user.panes.preview.match.passage.relative
        assert user.app.focused is user.main.box
        await user.press(*"ce lunch")
        await user.settle()
        assert user.selected == user.names[0] == "legal/catering.txt"
        await user.press("escape")
        await user.sees("Type to search")


async def test_a_stale_answer_never_replaces_a_newer_one(office):
    async with searching(office) as user:
        await user.search("printer")
        stale = Answered(user.main.request, user.panes.results)
        await user.search("lunch")
        user.main.post_message(stale)
        await user.settle()
        assert user.names == ["legal/catering.txt"]


async def test_keys_that_arrive_together_keep_their_order(office):
    async with searching(office) as user:
        for key in ("l", "x", "backspace", "u"):
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.settle()
        assert user.main.box.value == "lu"


async def test_paging_reaches_every_hit_once(home):
    write_files(home / "many", {f"{n:02}.txt": f"Walrus number {n}." for n in range(2 * PAGE + 5)})
    async with searching(home / "many", (80, 50)) as user:
        await user.search("walrus")
        assert len(user.names) == PAGE
        while user.panes.more or user.selected != user.names[-1]:
            await user.press("pagedown")
            await user.settle()
        assert len(user.names) == len(set(user.names)) == 2 * PAGE + 5
        assert "45 of 45" in user.screen


async def test_the_preview_steps_through_matches_and_scrolls_through_the_document(home):
    write_files(home / "log", {"log.md": chapters(80, {3, 45})})
    async with searching(home / "log") as user:
        await user.search("walrus")
        assert "match 1 of 2" in user.screen
        await user.press("tab")
        await user.sees("match 2 of 2")
        assert "▌ On day 45 a walrus" in user.screen
        assert 70 not in user.panes.preview.passages
        while "On day 70" not in user.screen:
            assert "On day 79" not in user.screen
            await user.press("shift+down")
        await user.press("shift+tab")
        await user.sees("▌ On day 3 a walrus")


async def test_a_change_to_another_file_leaves_the_reader_in_place(home):
    write_files(home / "log", {"log.md": chapters(30, {3, 25})})
    async with searching(home / "log") as user:
        await user.search("walrus")
        await user.press("down", "tab")
        await user.sees("match 2 of 2")
        write_files(home / "log", {"walrus.txt": "Walrus, walrus."})
        await user.until(lambda: len(user.names) == 2)
        await user.settle()
        assert user.selected == "log.md"
        assert "match 2 of 2" in user.screen


async def test_filters_are_written_into_the_query_and_read_back(office):
    async with searching(office) as user:
        await user.search("refund")
        await user.press("ctrl+f")
        await user.sees("Before")
        await user.press(*"txt", "tab", "tab", *"june", "enter")
        await user.sees("is not a date")
        await user.press("ctrl+u", *"2001", "enter")
        await user.until(lambda: user.names == ["legal/lease.txt"])
        assert user.main.box.value == "type:txt after:2001 refund"
        await user.press("ctrl+f")
        await user.sees("Before")
        assert [box.value for box in user.app.screen.inputs] == ["txt", "", "2001", ""]


async def test_earlier_queries_outlive_the_app(office):
    async with searching(office) as user:
        for query in ("printer", "lunch"):
            await user.search(query)
            await user.press("enter")
            await user.until(lambda query=query: query in user.main.index.history())
    async with searching(office) as user:
        await user.press("ctrl+r")
        await user.sees("Earlier queries")
        await user.press(*"pri", "enter")
        await user.until(lambda: user.names == ["it/printer.md"])


async def test_unsearched_and_ignored_files_are_counted_and_listed(office):
    write_files(office, {"talk.mp3": b"\0", ".secret.txt": "hidden"})
    async with searching(office) as user:
        assert "1 unsearched (F3) · 1 ignored" in user.screen
        await user.press("f3")
        await user.sees("talk.mp3")
        assert "audio and video" in user.screen


async def test_escape_codes_and_markup_stay_inert(home):
    text = "walrus [bold red]x[/] [@click=app.quit]y[/] \x1b[2J\x9b1m \u202e [/nothing]" + " and ice" * 80
    write_files(home / "[b]odd", {"[red]a\x1b[31m.txt": text, "[i]\x1b[1m.mp3": b"\0"})
    async with searching(home / "[b]odd", (200, 50)) as user:
        user.app.post_message(events.Paste("walrus\n[/x]\x1b"))
        await user.until(lambda: user.names)
        await user.settle()
        assert user.screen.count("[bold red]x[/] [@click=app.quit]y[/]") == 2
        assert "~/[b]odd" in user.screen
        assert user.screen.count("[red]a\ufffd[31m.txt") == 2
        shown = user.screen
        await user.press("ctrl+y", "f3")
        await user.sees("[i]\ufffd[1m.mp3")
        assert not {"\x1b", "\x9b", "\u202e"} & set(shown + user.screen + user.app.clipboard)


async def test_the_mouse_selects_hits_and_presses_keys(office):
    async with searching(office) as user:
        await user.search("notice")
        await user.pilot.click(user.panes.hit_list, offset=(5, 4))
        assert user.selected == user.names[1]
        assert user.app.focused is user.main.box
        await user.pilot.click(offset=(user.screen.splitlines()[-1].index("Help"), 23))
        await user.sees("Next hit")


async def test_the_palette_runs_commands(office):
    async with searching(office, theme="light") as user:
        assert not user.app.current_theme.dark
        await user.press("ctrl+p", *"light and dark")
        await user.sees("F7")
        await user.press("enter")
        await user.until(lambda: user.app.current_theme.dark)
