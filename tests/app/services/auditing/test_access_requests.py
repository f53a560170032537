import msgspec
import pytest
from talk import CAUSE, QUESTION, taught, wait

from dripstone import InputError


def test_a_scope_gives_its_turns_entries_and_the_uses_of_its_turns(memory):
    memory.chat(QUESTION, scope="elsewhere", speaker="zoe")
    stated = memory.observe(CAUSE, scope="s", speaker="eli")
    asked = memory.chat("Do you ship to Canada?", scope="s", speaker="eli")
    wait(memory)
    chain = memory.accept(memory.propose(memory.candidates()[0].candidate_id).proposal.id, reviewer="rae")
    article = taught(memory, "We ship worldwide.", questions=[asked], title="Where do you ship?")
    case = memory.pin(f"seq:{asked.seq}")

    data = memory.export(scope="s")
    assert data.turns == memory.turns(scope="s")
    assert [[step.reason for step in held.history] for held in data.entries] == [["stated", "promoted"]]
    assert [(use.turn, use.use, use.id) for use in data.uses] == [
        (stated.seq, "evidence", chain.id),
        (asked.seq, "question", article.id),
        (asked.seq, "pinned", case.id),
    ]
    assert b"zoe" not in msgspec.json.encode(data)


def test_a_speaker_gets_nobody_elses_words(memory):
    memory.observe(CAUSE, scope="s", speaker="ann")
    memory.observe("DISK alerts are caused by log growth.", scope="s", speaker="bo")
    named = memory.observe("I think Ann's cat is ugly.", scope="s", speaker="bo")
    memory.observe("Annual leave is granted.", scope="s", speaker="bo")
    asked = memory.chat(QUESTION, scope="s", speaker="ann")
    assert asked.citations[0].speaker == "bo"

    data = memory.export(scope="s", speaker="ann")
    assert [turn.text for turn in data.turns] == [CAUSE, QUESTION]
    assert [held.entry.text for held in data.entries] == [CAUSE]
    assert (data.mentions, data.withheld_replies) == ([named.seq], [asked.seq])
    assert not any(word in msgspec.json.encode(data) for word in (b"DISK", b"ugly", b"Annual", b'"bo"'))


def test_what_is_forgotten_is_still_held_and_says_so(memory):
    stated = memory.observe("My PIN is 4821.", scope="s")
    memory.forget(memory.entries(scope="s")[0].id, scope="s")
    data = memory.export(scope="s")
    assert (data.turns[0].text, data.forgotten) == (stated.text, [stated.seq])


@pytest.mark.parametrize("person", [{"scope": "t"}, {"scope": "s", "speaker": "nobody"}])
def test_a_mistyped_name_is_an_error_and_not_an_empty_answer(memory, person):
    memory.observe(CAUSE, scope="s")
    with pytest.raises(InputError):
        memory.export(**person)
