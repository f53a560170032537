import itertools
import json
import os
import shutil
import threading
from functools import partial
from pathlib import Path

import msgspec
import pytest
from talk import CAUSE, stored_bytes, taught, wait

from dripstone import DamageError, InputError, RefusedError, Runtime, restore, session
from dripstone.events.storage.file_log import FileLog


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(session, "FileLog", partial(FileLog, segment_bytes=4_000))


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "backup"


@pytest.fixture
def store(on_disk):
    on_disk.observe("My code is zq91x.", scope="ann", id="m1")
    wait(on_disk, 20, scope="bo")
    on_disk.chat("What is my code?", scope="ann")
    return on_disk


def holds(root, word):
    return any(word.encode() in content for content in stored_bytes(root).values())


def verified(root):
    with Runtime.open(root, create=False) as memory:
        result = memory.verify()
    assert result.problems == []
    return result.events


def test_a_backup_is_a_store_and_only_what_changed_is_written_again(store, copy):
    assert store.backup(copy).events == verified(copy) == store.seq
    assert store.backup(copy).files_written == 0
    store.observe("ok", scope="bo")
    assert store.backup(copy).files_written == 1
    taught(store, CAUSE)
    store.backup(copy)
    assert [stored_bytes(copy / f) for f in ("log", "objects")] == [
        stored_bytes(store.path / f) for f in ("log", "objects")
    ]


def test_backing_up_after_an_erasure_removes_the_words_even_from_the_backups_caches(store, copy):
    wait(store, 40, scope="ann")
    store.backup(copy)
    with Runtime.open(copy) as opened:
        opened.entries(scope="ann")
    assert holds(copy / "cache", "zq91x")
    store.erase(scope="ann")
    store.backup(copy)
    assert not holds(copy, "zq91x")
    assert verified(copy) == store.seq


def test_each_backup_taken_beside_a_writer_and_an_eraser_verifies(store, copy):
    stop = threading.Event()

    def work():
        with Runtime.open(store.path) as memory:
            for number in itertools.takewhile(lambda _: not stop.wait(0.002), range(60)):
                memory.observe(f"My code is c{number}.", scope=f"s{number % 4}")
                if number % 10 == 9:
                    memory.erase(scope=f"s{number % 4}")

    writer = threading.Thread(target=work)
    writer.start()
    try:
        for _ in range(6):
            assert store.backup(copy).events == verified(copy)
    finally:
        stop.set()
        writer.join()


def test_an_erasure_in_the_middle_of_a_backup_is_taken_in(store, copy):
    waiting = ["ann"]
    store.backup(copy, progress=lambda done, total: done > 20 and waiting and store.erase(scope=waiting.pop()))
    assert (verified(copy), holds(copy, "zq91x")) == (store.seq, False)


def test_a_backup_that_is_interrupted_anywhere_still_restores(store, copy, tmp_path, monkeypatch):
    old = store.backup(copy).events
    store.erase(scope="ann")
    outcomes, move = set(), os.replace
    for allowed in itertools.count():
        attempt, calls = shutil.copytree(copy, tmp_path / f"attempt{allowed}"), itertools.count()

        def interrupted(*paths, calls=calls, allowed=allowed):
            if next(calls) == allowed:
                raise KeyboardInterrupt
            move(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", interrupted)
            try:
                store.backup(attempt)
                break
            except KeyboardInterrupt:
                pass
        outcomes.add(restore(attempt, tmp_path / f"restored{allowed}").events)
        assert (store.backup(attempt).events, holds(attempt, "zq91x")) == (verified(attempt), False)
    assert outcomes == {old, store.seq}


def test_damage_is_mended_in_the_backup_and_never_copied_to_it(store, copy, tmp_path):
    store.backup(copy)
    good = stored_bytes(copy)

    def spoil(root):
        (path,) = (
            path
            for path in (root / "log").iterdir()
            if b"My code is zq91x" in path.read_bytes() and b'"m1"' in path.read_bytes()
        )
        path.write_bytes(path.read_bytes().replace(b"zq91x", b"zq91y"))

    spoil(copy)
    with pytest.raises(DamageError, match="nothing was restored"):
        restore(copy, tmp_path / "restored")
    assert stored_bytes(tmp_path / "restored") == {}
    assert store.backup(copy).files_written == 1
    spoil(store.path)
    with pytest.raises(DamageError):
        store.backup(copy)
    assert stored_bytes(copy) == good


def test_nothing_of_anybody_elses_is_overwritten(store, copy, tmp_path):
    (tmp_path / "notes" / "cache").mkdir(parents=True)
    with Runtime.open(tmp_path / "other") as other:
        other.backup(copy)
    before = stored_bytes(tmp_path)
    with pytest.raises(RefusedError, match="another store"):
        store.backup(copy)
    for folder in (tmp_path / "notes", store.path, store.path / "inside"):
        with pytest.raises(InputError):
            store.backup(folder)
    with pytest.raises(InputError, match="overwrites nothing"):
        restore(copy, store.path)
    assert stored_bytes(tmp_path) == before


def test_a_restore_carries_out_later_erasures_and_keeps_their_ids_out(store, copy, tmp_path):
    store.observe("My dog is called Wuffi.", scope="bo", id="early")
    store.erase(scope="bo", turn="early")
    store.backup(copy)
    store.observe("My code is newer7.", scope="ann", id="m2")
    store.observe("Hello.", scope="cy", id="m3")
    store.erase(scope="ann", turn="m1", asked_by="dpo", reference="R-7")
    store.erase(scope=["ann", "cy"])
    listed = tmp_path / "erasures.jsonl"
    listed.write_bytes(msgspec.json.Encoder().encode_lines(store.erasures()))
    untouched = stored_bytes(copy)

    done = restore(copy, tmp_path / "restored", erasures=listed)
    assert (done.erasures, done.erased_turns) == (3, 2)
    assert (holds(tmp_path / "restored", "zq91x"), stored_bytes(copy)) == (False, untouched)
    assert verified(tmp_path / "restored") == done.events + 3
    with Runtime.open(tmp_path / "restored") as memory:
        assert (memory.scopes(), memory.erasures()[1].event["reference"]) == (["bo"], "R-7")
        for scope, turn in (("ann", "m1"), ("ann", "m2"), ("cy", "m3")):
            with pytest.raises(InputError, match="erased"):
                memory.observe("Back again.", scope=scope, id=turn)
        memory.observe("Hello.", scope="dee")
        assert memory.verify().ok


def test_erasures_of_another_store_or_of_a_lost_history_erase_nothing(store, copy, tmp_path):
    store.backup(copy)
    lost = store.observe("Mine.", scope="bo")
    store.erase(scope="bo", turn=lost.id)
    restore(copy, tmp_path / "second")
    with Runtime.open(tmp_path / "second") as second:
        assert second.observe("Somebody else's.", scope="bo").seq == lost.seq
        second.backup(copy)
    assert restore(copy, tmp_path / "third", erasures=store.erasures()).erased_turns == 0
    with Runtime.open(tmp_path / "other") as other:
        other.observe("Hello.", scope="ann")
        other.erase(scope="ann")
        with pytest.raises(InputError, match="another store"):
            restore(copy, tmp_path / "fourth", erasures=other.erasures())


def test_a_first_release_store_is_copied_and_restored_as_it_is(copy, tmp_path):
    root = shutil.copytree(Path(__file__).parents[3] / "frozen" / "format-1", tmp_path / "old")
    before = stored_bytes(root)
    with Runtime.open(root, create=False) as memory:
        memory.backup(copy)
        listed = [{k: v for k, v in msgspec.to_builtins(e).items() if k in ("seq", "event")} for e in memory.erasures()]
    (tmp_path / "erasures.jsonl").write_text("\n".join(map(json.dumps, listed)))
    assert listed and restore(copy, tmp_path / "restored", erasures=tmp_path / "erasures.jsonl").erasures == 0
    assert stored_bytes(tmp_path / "restored") == stored_bytes(root) == before
