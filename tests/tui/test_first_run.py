"""From launch to an open index."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import localhyde
from localhyde.api.opening import indexed_root
from localhyde.errors import PassphraseNeededError
from tests.conftest import ENCODER, write_files
from tests.tui.driving import searching, started


async def test_typing_in_a_new_folder_indexes_it_and_searches(office):
    async with started(office) as user:
        await user.sees("no index yet")
        assert indexed_root(office) is None
        await user.press(*"printer")
        await user.until(lambda: user.names == ["it/printer.md"])
        await user.sees("models fetch")
        assert "no encoder" in user.screen


async def test_vectors_come_behind_the_screen_and_the_encoder_is_named(office, models):
    async with started(office) as user:
        await user.sees("no index yet")
        await user.press("enter")
        await user.indexed()
        assert user.main.status.state.coverage.waiting == 0
        assert ENCODER in user.screen


async def test_no_argument_opens_the_index_that_covers_the_current_folder(office, monkeypatch):
    localhyde.open(office).close()
    monkeypatch.chdir(office / "legal")
    async with started(None) as user:
        await user.indexed()
        await user.search("refund")
        assert user.names == ["legal/lease.txt"]


async def test_in_the_home_folder_it_offers_known_folders_and_indexes_nothing(office, home, monkeypatch):
    localhyde.open(office).close()
    monkeypatch.chdir(home)
    async with started(None) as user:
        await user.sees("indexed  ~/office")
        await user.press("enter")
        await user.indexed()
        assert user.main.index.folder == office
    assert indexed_root(home) is None


async def test_the_home_folder_needs_a_plain_yes(home):
    async with started(home) as user:
        await user.sees("no index yet")
        await user.press("enter")
        await user.sees("whole home folder?")
        await user.press("enter")
        await user.until(lambda: user.app.screen is user.main)
    assert indexed_root(home) is None


async def test_the_picker_browses_to_another_folder(office, home):
    write_files(home / "ships" / "logs", {"log.txt": "A walrus came aboard."})
    async with searching(office) as user:
        await user.press("f4")
        await user.sees("Choose a folder")
        await user.press(*"~/sh", "enter")
        await user.sees("look in  logs/")
        await user.press("enter")
        await user.sees("no index yet")
        await user.press(*"walrus")
        await user.until(lambda: user.names == ["logs/log.txt"])


async def test_a_new_index_can_be_encrypted_and_is_then_asked_for(office):
    async with started(office) as user:
        await user.sees("no index yet")
        await user.press("f6")
        await user.sees("Once more")
        await user.press(*"sesame", "enter")
        await user.until(lambda: user.app.focused is user.app.screen.inputs[1])
        await user.press(*"sesamo", "enter")
        await user.sees("The two differ")
        await user.press("backspace", "e", "enter")
        await user.indexed()
        assert "encrypted" in user.screen
    with pytest.raises(PassphraseNeededError):
        localhyde.open(office)
    async with started(office) as user:
        await user.sees("Passphrase")
        await user.press(*"wrong", "enter")
        await user.sees("not its passphrase")
        await user.press("escape")
        await user.sees("This index is locked")
        await user.press("enter")
        await user.sees("Passphrase")
        await user.press(*"sesame")
        assert "sesame" not in user.screen
        await user.press("enter")
        await user.indexed()
        await user.search("printer")
        assert user.names == ["it/printer.md"]


@pytest.mark.skipif(not Path("/dev/shm").is_mount(), reason="needs a second file system")
async def test_a_folder_on_another_drive_needs_a_choice():
    with TemporaryDirectory(dir="/dev/shm") as folder:
        async with started(Path(folder)) as user:
            await user.sees("no index yet")
            await user.press("enter")
            await user.sees("Protect the index?")
            assert indexed_root(folder) is None
            await user.press("down", "enter")
            await user.indexed()
            assert not user.main.index.encrypted


async def test_an_empty_folder_says_so_and_follows_changes(home):
    (home / "empty").mkdir()
    async with searching(home / "empty") as user:
        await user.sees("Nothing to search")
        await user.search("walrus")
        write_files(home / "empty", {"new.txt": "A walrus."})
        await user.until(lambda: user.names == ["new.txt"])
        (home / "empty" / "new.txt").unlink()
        await user.sees("Nothing to search")


async def test_an_index_that_another_process_updates_is_searched_as_it_stands(office):
    with localhyde.open(office) as other:
        other.update()
        with other.scopes[0].store.sole_updater():
            async with started(office) as user:
                await user.sees("Another localhyde is updating")
                await user.search("printer")
                assert user.names == ["it/printer.md"]


async def test_a_damaged_index_says_how_to_rebuild_it(office):
    with localhyde.open(office) as index:
        path = index.scopes[0].store.path
    path.write_bytes(path.read_bytes()[:100] + b"\xff" * 20_000)
    async with started(office) as user:
        await user.sees("cannot be searched")
        assert "--rebuild" in user.panes.guidance.advice[1]
