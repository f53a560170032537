"""Stores that the real release 0.1.0 wrote."""

import itertools
import json
import shutil
import sys
from contextlib import suppress

import format_verifier
import pytest
from faulty_disk import POWER_CUTS, FaultyDisk, Killed
from talk import CAUSE, QUESTION, stored_bytes, wait

from dripstone import Checkpoint, NotFoundError, Runtime, RuntimeConfig
from dripstone.events.storage import disk
from dripstone.projections.scope import vault

HISTORY = f"""
import json, pathlib, msgspec
with Runtime.open("store", RuntimeConfig(vault_promotion_enabled=True)) as memory:
    memory.observe("hello", scope="quiet")
    for text in ["Timeouts are caused by lock contention.", *["ok"] * 40]:
        memory.observe(text, scope="settled")
    memory.observe("The backup is encrypted.", scope="team", speaker="ann", conversation="one")
    memory.observe("hello", scope="team", speaker="bob", conversation="two")
    memory.observe("Sorry, that's wrong.", scope="team", speaker="ann", conversation="one")
    memory.observe("My code is zq91x.", scope="gone", id="m1")
    memory.erase(scope="gone")
    memory.entries(scope="settled")
    memory.accept(memory.teach({CAUSE!r}).id, reviewer="rae")
    memory.accept(memory.build_course("alert").id, reviewer="rae")
    pathlib.Path("course.json").write_bytes(memory.export_course("alert"))
    kept = memory.checkpoint(), memory.gate().baseline(), memory.replay().digest, memory.all_entries()
    pathlib.Path("kept.json").write_bytes(msgspec.json.encode(kept))
"""


@pytest.fixture(scope="module")
def written(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    release.script(HISTORY, folder)
    return folder


@pytest.fixture
def root(written, tmp_path):
    return shutil.copytree(written / "store", tmp_path / "store")


@pytest.fixture
def other_rules(monkeypatch):
    """Entries settle sooner, so a scope diverges if one settled in it."""
    monkeypatch.setattr(vault, "due_age", lambda heat, residual: 4)


def upgrades(memory):
    return [(event.type, event.scope) for event in memory.tail(2) if event.type in ("rules_upgraded", "store_created")]


def test_it_reads_whole_and_reading_writes_nothing(written, root):
    checkpoint, baseline, digest, entries = json.loads((written / "kept.json").read_bytes())
    before = stored_bytes(root)
    with Runtime.open(root) as memory:
        assert memory.verify(Checkpoint(**checkpoint)).ok and memory.gate(baseline).passed
        assert memory.replay().digest == digest
        assert [(e.id, e.status) for e in memory.all_entries()] == [(e["id"], e["status"]) for e in entries]
        assert memory.search("timeouts", scope="settled") and memory.coverage().requests and memory.status().turns
    assert stored_bytes(root) == before


def test_the_first_write_upgrades_and_what_was_saved_still_works(written, root):
    checkpoint, baseline, _, _ = json.loads((written / "kept.json").read_bytes())
    with Runtime.open(root) as memory:
        assert memory.chat(QUESTION, scope="new").grounding_source == "corpus"
        assert upgrades(memory) == [("store_created", None)]
        result = memory.verify(Checkpoint(**checkpoint))
        assert (result.ok, result.notes) == (True, []) and memory.gate(baseline).passed
        assert format_verifier.verify(root)[0] == memory.seq
    with Runtime.in_memory() as fresh:
        fresh.accept(fresh.import_course(written / "course.json").id, reviewer="pat")
        assert fresh.chat(QUESTION, scope="s").grounding_source == "corpus"


def test_a_write_that_is_refused_or_changes_nothing_does_not_upgrade(root):
    before = stored_bytes(root / "log")
    with Runtime.open(root) as memory:
        with pytest.raises(NotFoundError):
            memory.forget("abcdef", scope="team")
        memory.add_cases([])
        assert stored_bytes(root / "log") == before
        memory.observe("hello", scope="quiet")
        assert upgrades(memory) == [("store_created", None)] and memory.verify().ok


def test_the_release_then_refuses_it_and_says_why(release, root, tmp_path):
    with Runtime.open(root) as memory:
        memory.configure(RuntimeConfig(redact_secrets=True))  # an event that it cannot decode
    with Runtime.open(tmp_path / "new"):
        pass
    for store in (root, tmp_path / "new"):
        before = stored_bytes(store / "log")
        done = release.python("-m", "dripstone", "chat", "hello", "--scope", "s", "--store", store, cwd=tmp_path)
        assert done.returncode == 2 and "upgrade Dripstone" in done.stderr
        assert stored_bytes(store / "log") == before


def test_only_a_scope_that_diverges_gets_an_event_which_says_from_where(root, other_rules):
    with Runtime.open(root) as memory:
        unwritten = memory.verify()
        assert unwritten.ok and "not been upgraded" in unwritten.notes[0]
        memory.observe(CAUSE, scope="settled")
        wait(memory, scope="settled")
        assert upgrades(memory) == [("rules_upgraded", "settled"), ("store_created", None)]
        (upgrade,) = (event for event in memory.tail() if event.type == "rules_upgraded")
        assert upgrade.event["since"] == memory.turns(scope="settled")[4].seq
        result = memory.verify()
        assert result.ok and "in 1 of 4 scopes" in result.notes[0]


def test_turns_before_that_point_are_still_checked_by_replay(root, other_rules, monkeypatch):
    with Runtime.open(root) as memory:
        memory.observe("hello", scope="quiet")
        monkeypatch.setattr(vault, "due_age", lambda heat, residual: 2)
        assert memory.verify().diverged_at == memory.turns(scope="settled")[2].seq


def test_a_take_back_that_it_recorded_outlives_the_erasure_of_somebody_else(root):
    with Runtime.open(root) as memory:
        wait(memory, scope="team")
        before = memory.seq
        assert memory.erase(scope="team", speaker="bob").moved == []
        for view in (memory, memory.as_of(before)):
            assert [entry.status for entry in view.entries(scope="team")] == ["falsified"]
        assert memory.verify().ok and memory.as_of(before).replay().entries["falsified"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="the faulty disk stands in for Linux's calls")
def test_an_upgrade_that_is_killed_at_any_write_is_whole_or_absent(written, tmp_path, monkeypatch, other_rules):
    for call in itertools.count(1):
        top = tmp_path / str(call) / "disk"
        faulty = FaultyDisk(shutil.copytree(written / "store", top / "store").parent, call, Killed)
        faulty.sync_all()
        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(disk, "os", faulty)
            Runtime.open(top / "store").observe("hello", scope="settled", id="first")
        faulty.mend()
        for kind in POWER_CUTS:
            faulty.cut_power(kind, top.parent / kind)
        faulty.release()
        for image in top.parent.iterdir():
            with Runtime.open(image / "store") as memory:
                memory.observe("hello", scope="settled", id="first")
                assert upgrades(memory) == [("rules_upgraded", "settled"), ("store_created", None)]
                assert memory.replay().diverged_at is None and format_verifier.verify(memory.path)
        if faulty.struck_in is None:
            break
    assert call > 5
