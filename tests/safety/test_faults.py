import json
import shutil
import threading
from pathlib import Path

import apsw
import pytest

import localhyde
from localhyde.api.index import WAITING_FOR_FOLDER, WAITING_FOR_TURN
from localhyde.api.opening import known_folders
from localhyde.errors import FolderAbsentError, IndexBusyError, IndexDamagedError, StoreError
from localhyde.paths import indexes_home
from localhyde.store import integrity
from localhyde.store.labels import label_file
from localhyde.store.locating import index_file
from tests.conftest import cli, write_files
from tests.safety.killing import kill_repeatedly
from tests.safety.support import (
    FILES,
    PASSPHRASE,
    assert_equals_fresh_build,
    build,
    contents,
    found,
    mount,
    raw_bytes,
    store_of,
    unmount,
    update,
)


def test_kills_at_random_moments_lose_nothing(folder, models, small_graphs):
    kill_repeatedly(folder, kills=2, seed=1)


def test_a_full_disk_fails_loudly_and_the_next_run_resumes(folder, tmpfs):
    disk = tmpfs(indexes_home(), "2m")
    build(folder, allow_plain=True)
    write_files(folder, {f"{n}.txt": " ".join(f"word{n}x{m}" for m in range(2000)) for n in range(3)})
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - 120_000))
    failed = cli("index", folder)
    assert failed.returncode == 2
    assert "free space" in failed.stderr
    searched = cli("search", "tenant", folder, "--mode", "keyword", "--json")
    assert "incomplete" in searched.stderr
    assert [(len(r["hits"]), r["complete"]) for r in [json.loads(searched.stdout)]] == [(1, False)]
    with pytest.raises(StoreError, match="Nothing was changed"):
        localhyde.open(folder, encrypt=True, passphrase=PASSPHRASE)
    assert mount("-o", "remount,size=16m", disk)
    with localhyde.open(folder) as index:
        index.update()
        assert_equals_fresh_build(index)


@pytest.mark.parametrize("harm", ["UPDATE graphs SET links = zeroblob(length(links))", "DELETE FROM graphs"])
def test_a_damaged_or_missing_graph_changes_no_result_and_is_rebuilt(harm, folder, models, small_graphs):
    build(folder)
    with localhyde.open(folder) as index:
        before = contents(index)
        with store_of(index).writing() as sql:
            sql.execute(harm)
            assert sql.changes()
    with localhyde.open(folder) as index:
        assert contents(index) == before
        assert index.update().embedded == 0
        assert not integrity.has_damaged_graph(store_of(index))
        with store_of(index).reading() as sql:
            assert sql.execute("SELECT sum(size) FROM graphs").get == len(FILES)


def test_during_an_update_a_second_is_refused_and_searches_say_that_it_is_unfinished(folder, models):
    write_files(folder, FILES)
    seen = []
    with localhyde.open(folder) as first, localhyde.open(folder) as second:

        def meddle(progress):
            with pytest.raises(IndexBusyError):
                second.update()
            results = second.search("tenant", "hybrid")
            seen.append((bool(results.hits), results.coverage.complete, results.coverage.waiting))

        first.update(meddle)
        assert {(False, False, 0), (True, True, len(FILES)), (True, True, 0)} <= set(seen)
        assert all(hits for hits, complete, _ in seen if complete)
        assert_equals_fresh_build(second)


def test_two_indexers_that_start_at_once_leave_one_sound_index(folder):
    write_files(folder, FILES)
    runs = []
    threads = [threading.Thread(target=lambda: runs.append(cli("index", folder))) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert 0 in [run.returncode for run in runs]
    assert all(run.returncode == 0 or "Another localhyde" in run.stderr for run in runs)
    with localhyde.open(folder) as index:
        assert_equals_fresh_build(index)


@pytest.mark.parametrize("inside", ["", "matter"])
def test_an_unplugged_drive_loses_nothing(inside, drive, models):
    folder = drive.place / inside
    build(folder, allow_plain=True)
    drive.unplug()
    (drive.place / "stray.txt").write_text("Left on the bare mount point.")
    with localhyde.open(folder) as index:
        assert index.status().presence == "unplugged"
        with pytest.raises(FolderAbsentError, match="Reconnect"):
            index.update()
        assert index.search("tenant", "keyword").hits
        drive.plug_in()
        assert (index.update().embedded, index.status().files) == (0, len(FILES))


@pytest.mark.parametrize("step", ["Looking for changes", "Reading"])
def test_a_drive_unplugged_during_an_update_loses_nothing(step, drive, models):
    build(drive.place, allow_plain=True)
    write_files(drive.place, FILES)
    with localhyde.open(drive.place) as index:
        with pytest.raises(FolderAbsentError):
            index.update(lambda progress: progress.step == step and drive.unplug())
        drive.plug_in()
        assert index.update().embedded == 0
        assert_equals_fresh_build(index)


def test_a_read_that_fails_for_a_moment_loses_nothing(folder, tmp_path, models):
    build(folder)
    lease, aside = folder / "lease.txt", tmp_path / "aside"
    lease.touch()
    with localhyde.open(folder) as index:
        index.update(lambda progress: progress.step == "Reading" and lease.exists() and lease.rename(aside))
        assert "earlier text" in index.coverage().unsearched[0].reason
        aside.rename(lease)
        assert index.update().embedded == 0
        assert_equals_fresh_build(index)


def test_a_folder_emptied_on_its_own_volume_is_a_deletion(drive):
    build(drive.place, {"lease.txt": FILES["lease.txt"]}, allow_plain=True)
    (drive.place / "lease.txt").unlink()
    assert update(drive.place).removed == 1
    assert b"tenant" not in raw_bytes()


def test_a_nested_mount_is_reported_and_keeps_its_own_index_when_it_vanishes(drive, tmp_path):
    media, bound = drive.place.parent, drive.place.parent / "bound"
    build(drive.place, allow_plain=True)
    write_files(tmp_path / "elsewhere", {"note.txt": "On the same device."})
    bound.mkdir()
    assert mount("--bind", tmp_path / "elsewhere", bound)
    try:
        with localhyde.open(media) as parent:
            assert parent.update().read == 0
            assert {Path(entry.path) for entry in parent.coverage().unsearched} == {bound, drive.place}
    finally:
        unmount(bound)
    drive.unplug()
    assert update(media).removed == 0
    assert found(drive.place, "tenant") == ["lease.txt"]


def test_watching_waits_for_another_updater_and_for_the_drive_and_says_so(drive):
    build(drive.place, allow_plain=True)
    stop, told = threading.Event(), []
    with localhyde.open(drive.place) as index:
        other = store_of(index).sole_updater()
        other.__enter__()

        def report(progress):
            if progress == WAITING_FOR_TURN:
                other.__exit__(None, None, None)
            if progress == WAITING_FOR_FOLDER:
                drive.plug_in()
                write_files(drive.place, {"new.txt": "Added while it was away."})
            told.append(progress)

        updates = index.watch(stop, report)
        next(updates)
        drive.unplug()
        assert next(done for done in updates if done.read).removed == 0
        updates.close()
    assert {WAITING_FOR_TURN, WAITING_FOR_FOLDER} <= set(told)


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: b"junk" * 9000,
        lambda data: data[:20000],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    ],
    ids=["overwritten", "truncated", "pages ruined"],
)
def test_a_damaged_database_is_reported_and_a_rebuild_keeps_what_is_left_out(harm, folder):
    build(folder, FILES | {".hidden.txt": "tenant"})
    localhyde.forget(folder / "lease.txt")
    with localhyde.open(folder) as index:
        index.use_ignore = False
    index_file(folder).write_bytes(harm(index_file(folder).read_bytes()))
    with pytest.raises(IndexDamagedError, match="--rebuild"):
        found(folder, "tenant")
    update(folder, rebuild=True)
    assert found(folder, "tenant") == [".hidden.txt"]


def test_damaged_indexes_do_not_hide_the_others(tmp_path):
    sound, damaged, unlabelled = (tmp_path / name for name in "abc")
    for each in (sound, damaged, unlabelled):
        build(each, {})
    index_file(damaged).write_bytes(b"junk" * 9000)
    label_file(unlabelled).write_text("{")
    assert known_folders() == [sound, damaged]
    listing = cli("status", "--all")
    assert listing.returncode == 0
    assert [listing.stdout.count(word) for word in ("Passages", "is damaged", "lost the label")] == [1, 1, 1]
    with pytest.raises(IndexDamagedError, match="--rebuild"):
        localhyde.open(unlabelled)
    update(unlabelled, rebuild=True)
    assert unlabelled in known_folders()


def test_a_newer_format_is_refused_untouched(folder):
    build(folder)
    newer = apsw.Connection(str(index_file(folder)))
    newer.pragma("user_version", 99)
    newer.close()
    before = index_file(folder).read_bytes()
    for options in ({}, {"rebuild": True}, {"encrypt": True, "passphrase": PASSPHRASE}):
        with pytest.raises(StoreError, match="newer format 99"):
            localhyde.open(folder, **options)
    assert index_file(folder).read_bytes() == before


def test_a_rebuild_spares_an_index_in_use_and_keeps_the_settings(folder):
    build(folder)
    with localhyde.open(folder) as index:
        index.style = "Write a clause."
        with pytest.raises(IndexBusyError):
            localhyde.open(folder, rebuild=True)
    with localhyde.open(folder, rebuild=True) as index:
        assert (index.style, index.status().files, index.coverage().complete) == ("Write a clause.", 0, False)
