import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from talk import QUESTION, stored_bytes

from dripstone import InputError, Runtime, StoreError
from dripstone.services.memory import ingesting

WRITER = """
import sys, dripstone
with dripstone.Runtime.open(sys.argv[1]) as memory:
    memory.observe("I like coffee.", scope="s", id="same")
    for number in range(100):
        memory.observe(f"My code is {sys.argv[2]}{number}.", scope="s", speaker=sys.argv[2])
"""


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_two_processes_create_and_write_one_store(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path / "store", name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    with Runtime.open(tmp_path / "store") as memory:
        assert memory.status().turns == 201
        assert [entry.times_stated for entry in memory.recall("coffee", scope="s")] == [1]
        assert memory.verify().ok


def test_threads_share_a_runtime(on_disk):
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda n: on_disk.chat(f"My code is c{n}.", scope=f"s{n % 3}"), range(60)))
    assert len({turn.seq for turn in turns}) == 60
    assert on_disk.verify().ok


def test_a_repeated_id_is_a_no_op_and_with_other_text_an_error(memory):
    first = memory.chat(QUESTION, scope="s", id="t1")
    assert memory.chat(QUESTION, scope="s", id="t1") == first
    with pytest.raises(InputError, match="other text"):
        memory.chat("Something else.", scope="s", id="t1")
    assert memory.observe("Something else.", scope="another", id="t1").seq == first.seq + 1


def test_live_ids_never_meet_given_ones(memory):
    memory.observe("one", scope="s", id="2")
    assert memory.observe("two", scope="s").id == "live:2"


def test_text_comes_back_unchanged(on_disk):
    text = "a\u2028b\x85c\td 🙂 \x00"
    on_disk.observe(text, scope="s")
    with Runtime.open(on_disk.path) as again:
        assert [turn.text for turn in again.turns(scope="s")] == [text]


@pytest.mark.parametrize("stranger", ["john_doe", "john", "%", "../john-doe", "John-Doe", "john@example.org"])
def test_no_read_path_crosses_scopes(on_disk, stranger):
    on_disk.observe("My code is zq91x.", scope="john-doe")
    on_disk.observe(QUESTION, scope="john-doe")
    (entry,) = on_disk.entries(scope="john-doe")
    for _ in range(2):  # before the stranger's scope exists, and after
        assert on_disk.entries(scope=stranger) == on_disk.recall("code", scope=stranger) == []
        assert on_disk.search("zq91x", scope=stranger) == []
        assert {gap.question for gap in on_disk.gaps(scope=stranger)} <= {"What is my code?"}
        assert "zq91x" not in on_disk.context("What is my code?", scope=stranger).text
        assert on_disk.candidates(scope=stranger) == []
        with pytest.raises(InputError):
            on_disk.audit(entry.id, scope=stranger)
        assert on_disk.chat("What is my code?", scope=stranger).reply == "I don't know."


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "text is empty"),
        (None, {}, "text must be text"),
        ("x" * 1_000_001, {}, "limit"),
        ("\ud800", {}, "surrogate"),
        ("hi", {"scope": ""}, "scope is empty"),
        ("hi", {"scope": None}, "scope must be text"),
        ("hi", {"role": "system"}, "role"),
        ("hi", {"at": "yesterday"}, "ISO 8601"),
        ("hi", {"id": "live:1"}, "live:"),
        ("hi", {"boundary_clean": "no"}, "boundary_clean"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_names_its_cause_and_writes_nothing(memory, text, options, cause):
    with pytest.raises(InputError, match=cause):
        memory.observe(text, **{"scope": "s", **options})
    assert memory.status().turns == 0


@pytest.mark.parametrize("bad", [{"text": 5}, {"text": "other", "id": "0"}, {"text": "other", "id": "old"}])
def test_one_bad_row_leaves_the_store_unchanged(on_disk, tmp_path, bad):
    on_disk.observe("old", scope="s", id="old")
    before = stored_bytes(on_disk.path)
    good = [{"text": f"turn {number}", "id": str(number)} for number in range(1_200)]
    with pytest.raises(InputError, match=r"bad\.jsonl, line 1201"):
        on_disk.ingest(jsonl(tmp_path / "bad.jsonl", [*good, bad]), scope="s")
    assert stored_bytes(on_disk.path) == before


def test_an_interrupted_import_is_completed_by_running_it_again(on_disk, memory, tmp_path, monkeypatch):
    monkeypatch.setattr(ingesting, "BATCH", 10)
    path = jsonl(tmp_path / "chat.jsonl", [{"text": "I like tea.", "scope": "s"}] * 25)

    def interrupt(stage, done, total):
        if stage == "Recording":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        on_disk.ingest(path, progress=interrupt)
    assert on_disk.status().turns == 10
    assert [(s.added, s.skipped) for s in on_disk.ingest(path)] == [(15, {"already recorded": 10})]
    assert on_disk.ingest(path)[0].added == 0
    memory.ingest(path)
    assert on_disk.replay().digest == memory.replay().digest


def test_a_failed_write_leaves_no_trace_in_what_is_remembered(on_disk, monkeypatch):
    def fail(events):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(on_disk._session._main.store.log, "append", fail)
        with pytest.raises(StoreError):
            on_disk.observe("I live in Oslo.", scope="s")
    assert on_disk.entries(scope="s") == []


def test_a_torn_end_is_set_aside_and_reported_without_its_text(on_disk, capfd):
    on_disk.observe("I live in Oslo.", scope="s")
    on_disk.observe("My code is zq91x.", scope="s")
    on_disk.close()
    (segment,) = (on_disk.path / "log").iterdir()
    segment.write_bytes(segment.read_bytes()[:-150])
    with Runtime.open(on_disk.path) as again:
        again.observe("I like tea.", scope="s")
        assert [entry.object for entry in again.entries(scope="s")] == ["oslo", "tea"]
        assert again.verify().ok
    report = capfd.readouterr().err
    assert "torn" in report
    assert "zq91x" not in report


def test_a_folder_with_somebody_elses_cache_is_not_made_a_store(tmp_path):
    (tmp_path / "cache").mkdir()
    with pytest.raises(StoreError, match="not a store"):
        Runtime.open(tmp_path)


def test_a_store_keeps_its_settings(on_disk):
    with Runtime.open(on_disk.path) as again:
        assert again.config.vault_promotion_enabled


def test_search_takes_turns_from_one_time_up_to_another(memory):
    for day in (1, 2, 3):
        memory.observe("tea", scope="s", at=f"2025-07-0{day}")
    assert [hit.at.day for hit in memory.search("tea", scope="s", since="2025-07-02", before="2025-07-03")] == [2]
