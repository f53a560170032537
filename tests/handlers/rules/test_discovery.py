import hashlib
import json
from datetime import UTC, datetime

import pytest
from talk import CAUSE, PROMOTING, QUESTION, taught

from dripstone import DiscoveryBufferSink, DiscoveryMonthlyFileSink, Runtime


def test_an_unanswered_why_raises_a_candidate_whose_id_follows_the_formula(memory):
    sink = DiscoveryBufferSink()
    memory.attach_discovery_sink(sink)
    turn = memory.chat("Why does the firewall fail?", scope="s")
    (line,) = map(json.loads, sink.lines)
    chain = {"subject": "firewall", "intent": "cause", "connective": None, "object": None, "state": "fail"}
    identity = {"proposed_chain": chain, "source_turn_trace": turn.trace_hash, "trigger": "would_have_grounded"}
    expected_id = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    flags = {"pack_consistent": True, "boundary_clean": True, "review_state": "unreviewed"}
    assert line == {"candidate_id": expected_id, **identity, **flags}
    assert [candidate.candidate_id for candidate in memory.candidates()] == [expected_id]


def test_a_grounded_question_raises_none(memory):
    memory.observe(CAUSE, scope="s")
    assert memory.observe(QUESTION, scope="s").grounding_source == "vault"
    assert memory.candidates() == []


@pytest.mark.parametrize(
    ("text", "role"),
    [("How do I fix the firewall?", "user"), ("Why does the zorblax fail?", "user"), (QUESTION, "assistant")],
)
def test_another_intent_subject_or_role_raises_none(memory, text, role):
    assert memory.chat(text, scope="s", role=role).grounding_source == "none"
    assert memory.candidates() == []


def test_a_subject_and_intent_in_the_corpus_raise_none(memory):
    taught(memory, "The cache needs a restart.")
    assert memory.chat("Does the cache need a backup?", scope="s").grounding_source == "none"
    assert memory.candidates() == []


def test_a_chain_with_a_state_covers_that_state_only(memory):
    taught(memory, "The firewall fails because the disk is full.")
    assert memory.chat("Why does the firewall fail?", scope="s").grounding_source == "corpus"
    assert memory.chat("Why is the firewall slow?", scope="s").grounding_source == "none"
    assert [candidate.proposed_chain.state for candidate in memory.candidates()] == ["slow"]


def test_the_subject_must_be_in_a_pack_as_of_its_turn(memory):
    memory.chat("Why does the zorblax fail?", scope="s")
    memory.accept(memory.define("zorblax", "a billing service").id, reviewer="rae")
    later = memory.chat("Why does the zorblax fail?", scope="s")
    assert [candidate.source_turn_trace for candidate in memory.candidates()] == [later.trace_hash]


def test_a_sink_changes_no_turn_and_no_chain():
    def run(sink):
        memory = Runtime.in_memory(PROMOTING, clock=lambda: datetime(2025, 1, 1, tzinfo=UTC))
        corpus = memory.export_corpus()
        if sink:
            memory.attach_discovery_sink(sink)
        turns = [memory.chat(text, scope="s") for text in (QUESTION, CAUSE, QUESTION)]
        assert memory.export_corpus() == corpus
        return turns

    sink = DiscoveryBufferSink()
    assert run(sink) == run(None)
    assert len(sink.lines) == 1


def test_monthly_files_roll_over_and_only_grow(memory, tmp_path):
    days = iter([datetime(2025, 12, 30), datetime(2025, 12, 31), datetime(2026, 1, 1)])
    memory.attach_discovery_sink(DiscoveryMonthlyFileSink(tmp_path, clock=lambda: next(days)))
    december, seen = tmp_path / "2025" / "2025-12.jsonl", []
    for _ in range(3):
        memory.chat(QUESTION, scope="s")
        seen.append(december.read_text())
    assert seen[1].startswith(seen[0])
    assert [text.count("\n") for text in seen] == [1, 2, 2]
    assert (tmp_path / "2026" / "2026-01.jsonl").read_text().count("\n") == 1


def test_a_sinks_error_reaches_the_caller_and_the_turn_stays(memory):
    class Broken:
        def emit(self, line):
            raise OSError("unplugged")

    memory.attach_discovery_sink(Broken())
    with pytest.raises(OSError, match="unplugged"):
        memory.chat(QUESTION, scope="s")
    assert (memory.status().turns, len(memory.candidates())) == (1, 1)


def test_reopening_and_replay_emit_nothing_again(on_disk):
    on_disk.chat(QUESTION, scope="s", id="t1")
    sink = DiscoveryBufferSink()
    with Runtime.open(on_disk.path) as again:
        again.attach_discovery_sink(sink)
        again.chat(QUESTION, scope="s", id="t1")
        assert again.replay().candidates == 1
    assert sink.lines == []
