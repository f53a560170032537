import json

import pytest
from talk import CAUSE, QUESTION, statuses, stored_bytes, wait

from dripstone import InputError, Runtime


def anywhere(root, *secrets):
    return [name for name, content in stored_bytes(root).items() if any(s.encode() in content for s in secrets)]


def test_erasing_a_scope_leaves_nothing_in_any_file_or_past_view(on_disk, tmp_path):
    transcript = tmp_path / "chat.jsonl"
    row = {"scope": "ann@example.org", "speaker": "annabel", "conversation": "conv-77", "id": "msg-77"}
    transcript.write_text(json.dumps({**row, "text": "My code is zq91x."}) + "\n")
    on_disk.ingest(transcript)
    wait(on_disk, 1_000, scope=row["scope"])
    answer = on_disk.chat("What is my code?", scope=row["scope"], speaker="annabel")
    on_disk.search("zq91x", scope=row["scope"])
    on_disk.observe(CAUSE, scope="other")
    on_disk.close()
    secrets = "zq91x", *row.values(), answer.trace_hash, answer.citations[0].id
    assert any(name.startswith("cache") for name in anywhere(on_disk.path, *secrets))

    with Runtime.open(on_disk.path) as memory:
        checkpoint, others = memory.checkpoint(), memory.entries(scope="other")
        assert memory.erase(scope=row["scope"]).turns == 1_002
        assert memory.verify(checkpoint).ok
        assert memory.entries(scope="other") == others
        assert memory.as_of(answer.seq).all_entries() == []
        assert memory.ingest(transcript)[0].skipped == {"erased earlier": 1}
        assert memory.audit(f"seq:{answer.seq}").erased_by == memory.erasures()[0]
    assert anywhere(on_disk.path, *secrets) == []


def test_erasing_a_speaker_blanks_the_answers_that_quoted_them_and_refolds_the_rest(on_disk):
    needs, needs_not = "The cache needs a restart.", "The cache doesn't need a restart."
    on_disk.observe(needs, scope="s", speaker="bob")
    on_disk.observe(needs_not, scope="s", speaker="annabel")
    on_disk.observe("Grub hang again today zq91x", scope="s", speaker="annabel")
    for question in ("Does the cache need a restart?", "Why does grub hang?"):
        assert "annabel" in on_disk.chat(question, scope="s", speaker="bob").reply
    kept = on_disk.chat("What is a firewall?", scope="s", speaker="bob")
    erasure = on_disk.erase(scope="s", speaker="annabel")
    assert (erasure.turns, erasure.answers) == (2, 2)
    assert anywhere(on_disk.path, "annabel", "zq91x", "doesn't", kept.trace_hash) == []
    assert on_disk.turns(scope="s")[-1].reply == kept.reply
    assert statuses(on_disk) == {needs: "speculative"}
    wait(on_disk, 1)  # the sixth, as the erased turns still count
    assert statuses(on_disk) == {needs: "coherent"}
    assert on_disk.verify().ok


def test_other_scopes_projections_keep_their_bytes(memory, tmp_path):
    for scope in ("gone", "kept"):
        memory.chat(QUESTION, scope=scope)
        memory.observe(CAUSE, scope=scope)
    memory.replay(out=tmp_path / "before")
    memory.erase(scope="gone")
    memory.replay(out=tmp_path / "after")
    for name in ("vault.jsonl", "scopes.jsonl", "candidates.jsonl"):
        assert (tmp_path / "after" / name).read_text().splitlines() == (
            tmp_path / "before" / name
        ).read_text().splitlines()[1:]


def test_a_running_process_forgets_without_a_restart(on_disk):
    on_disk.observe("My code is zq91x.", scope="s", id="t1")
    assert "zq91x" in on_disk.chat("What is my code?", scope="s").reply
    assert on_disk.search("zq91x", scope="s")
    with Runtime.open(on_disk.path) as operator:
        operator.erase(scope="s", turn="t1")
    assert on_disk.chat("What is my code?", scope="s").reply == "I don't know."
    assert on_disk.search("zq91x", scope="s") == []
    with pytest.raises(InputError, match="erased"):
        on_disk.observe("My code is zq91x.", scope="s", id="t1")


def test_a_ruling_outlives_the_erasure_of_one_statement(memory):
    for speaker in "ab":
        memory.observe(CAUSE, scope="s", speaker=speaker)
    memory.falsify(memory.entries(scope="s")[0].id, reviewer="rae")
    memory.erase(scope="s", speaker="a")
    assert statuses(memory) == {CAUSE: "falsified"}


@pytest.mark.parametrize("target", [{"scope": "t"}, {"scope": "s", "speaker": ""}, {"scope": "s", "turn": "nope"}])
def test_erasing_what_is_not_there_is_an_error(memory, target):
    memory.observe(CAUSE, scope="s")
    with pytest.raises(InputError):
        memory.erase(**target)
    assert memory.status().turns == 1
