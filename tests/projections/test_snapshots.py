import shutil

import msgspec
import pytest
from talk import CAUSE, PROMOTING, QUESTION, stored_bytes, wait

from dripstone import Runtime
from dripstone.projections import upkeep
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.snapshots import Snapshot
from dripstone.session import open_log


@pytest.fixture(autouse=True)
def eager_caches(monkeypatch):
    monkeypatch.setattr(upkeep, "WORTH_SAVING", 1)
    monkeypatch.setattr(upkeep, "WORTH_SAVING_ACROSS_SCOPES", 1)


def filled(path, city="Oslo"):
    with Runtime.open(path, PROMOTING) as memory:
        memory.observe(f"I live in {city}.", scope="s", id="t1")
        memory.chat(QUESTION, scope="s")
        memory.observe(CAUSE, scope="t")
        wait(memory)
    return path


def seen(path):
    with Runtime.open(path) as memory:
        return memory.all_entries(), memory.gaps(), memory.search("live", scope="s"), memory.status()


def test_a_snapshot_spares_the_fold(tmp_path, monkeypatch):
    expected = seen(filled(tmp_path))
    monkeypatch.setattr(ScopeState, "fold_turn", None)
    assert seen(tmp_path) == expected


@pytest.mark.parametrize("harm", ["delete", "flip", "empty", "foreign", "swap"])
def test_a_cache_that_does_not_fit_is_rebuilt(tmp_path, harm):
    expected, cache = seen(filled(tmp_path / "store")), tmp_path / "store" / "cache"
    if harm == "foreign":
        shutil.copytree(filled(tmp_path / "other", "Lima") / "cache", cache, dirs_exist_ok=True)
    elif harm == "swap":
        shutil.copy(cache / "state-1", cache / "state-2")
    for file in list(cache.iterdir()):
        if harm == "delete":
            file.unlink()
        elif harm in ("flip", "empty"):
            file.write_bytes(file.read_bytes().replace(b"Oslo", b"Lima") if harm == "flip" else b"")
    assert seen(tmp_path / "store") == expected


def test_a_cache_from_before_an_erasure_is_not_believed(tmp_path):
    path = filled(tmp_path / "store")
    shutil.copytree(path / "cache", tmp_path / "old")
    with Runtime.open(path) as memory:
        memory.erase(scope="s", turn="t1")
    shutil.copytree(tmp_path / "old", path / "cache", dirs_exist_ok=True)
    assert "Oslo" not in repr(seen(path))


def test_verify_catches_a_forged_snapshot_with_a_good_checksum(tmp_path):
    log = open_log(filled(tmp_path))
    snapshot = msgspec.msgpack.decode(log.get_cache("state-1"), type=Snapshot)
    snapshot.content = memoryview(bytes(snapshot.content).replace(b"Oslo", b"Lima"))
    log.put_cache("state-1", msgspec.msgpack.encode(snapshot))
    log.close()
    with Runtime.open(tmp_path) as memory:
        assert ["state-1" in problem for problem in memory.verify().problems] == [True]


def test_reading_a_store_that_cannot_be_written_creates_nothing(tmp_path, monkeypatch):
    expected = seen(filled(tmp_path))
    shutil.rmtree(tmp_path / "cache")
    before = stored_bytes(tmp_path)
    monkeypatch.setattr("os.access", lambda *_, **__: False)  # root ignores a file's mode
    assert seen(tmp_path) == expected
    assert stored_bytes(tmp_path) == before
