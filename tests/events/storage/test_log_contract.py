"""What every log must do."""

from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st
from log_samples import AT, created, erasure, everything, open_log, turn, write, write_next
from msgspec.structs import replace

from dripstone.events.errors import DamageError, InputError, StoreError
from dripstone.events.schema.changes import ClaimRef, CourseProposal, PackEdit, PackMutationProposal
from dripstone.events.schema.turns import Trace
from dripstone.events.schema.types import (
    BLANK,
    BLANK_USER_TURN,
    ChangeProposed,
    EntryRuled,
    GateRan,
    PackInstalled,
    RulesUpgraded,
    SplitStored,
)
from dripstone.events.storage.memory_log import MemoryLog


@pytest.fixture(params=["memory", "file", "file in small segments"])
def log(request, tmp_path):
    sizes = {"file": 4_000_000, "file in small segments": 500}
    log = open_log(tmp_path / "store", sizes[request.param]) if request.param in sizes else MemoryLog()
    yield log
    log.close()


def test_a_new_log_is_empty(log):
    assert (log.refresh(), everything(log), list(log.fetch([])), log.link(0)) == (0, [], [], "0" * 64)
    assert log.writable
    assert log.verify().problems == []


def test_every_range_and_selection_comes_back_as_written(log):
    events = [created(), *(turn(seq, reply="yes" * (seq % 3)) for seq in range(2, 13))]
    for batch in (events[:1], events[1:6], [], events[6:7], events[7:]):
        write(log, *batch)
    for after in range(13):
        for until in range(after, 13):
            assert [event for chunk in log.read(after, until) for event in chunk] == events[after:until]
    for step in range(1, 12):
        assert list(log.fetch(range(1, 13, step))) == events[::step]
    links = [log.link(seq) for seq in range(13)]
    assert len(set(links)) == 13
    report = log.verify()
    assert (report.events, report.head_seq, report.head_link, report.problems) == (12, 12, links[-1], [])


def test_a_long_read_comes_in_chunks(log):
    events = write_next(log, 2500)
    chunks = list(log.read(0, 2500))
    assert max(map(len, chunks)) <= 1000
    assert [event for chunk in chunks for event in chunk] == events


def test_any_text_comes_back_unchanged_and_can_be_erased(log):
    lookalikes = [
        ',"trace":',
        ',"answer":{',
        ',"said":"',
        '","seq":1,',
        ',"link":"',
        ',"commit":"',
        "\n",
        "\r",
        "\\",
        ",",
    ]
    pieces = st.sampled_from([*lookalikes, "\u2028\u0085\t🙂", "\0"]) | st.text(min_size=1, max_size=5)

    @given(st.lists(pieces, min_size=1, max_size=5).map("".join))
    def check(text):
        (event,) = write_next(log, text=text, reply=text)
        assert list(log.fetch([event.seq])) == [event]

    check()
    assert log.verify().problems == []
    head = log.refresh()
    write(log, erasure(head + 1, range(1, head + 1)))
    assert log.verify().problems == []


@pytest.mark.parametrize(
    "bad",
    [
        turn(4),
        turn(2),
        turn(3, role="secret"),
        turn(3, text="secret \ud800"),
        turn(3, text=object()),
        replace(turn(3), scope=1.5),
        replace(turn(3), said=BLANK + "0" * 64),
        replace(turn(3), answer=BLANK + "0" * 64),
        replace(turn(3), trace=None),
        erasure(3, [1]),
        "secret",
    ],
)
def test_a_batch_with_a_bad_event_is_refused_whole(log, bad):
    write(log, created())
    with pytest.raises(InputError) as refusal:
        write(log, turn(2), bad)
    assert "secret" not in str(refusal.value)
    write(log, turn(2))
    assert everything(log) == [created(), turn(2)]


def test_writing_needs_the_lock(log):
    with pytest.raises(StoreError, match="locked"):
        log.append([created()])


@pytest.mark.parametrize("seqs", [[0], [3], [2, 1]])
def test_seqs_outside_the_log_or_out_of_order_are_refused(log, seqs):
    write_next(log, 2)
    with pytest.raises(InputError):
        list(log.fetch(seqs))


def test_erasure_blanks_what_it_names_and_changes_no_link(log):
    ruling = EntryRuled(7, 1, AT, (ClaimRef(3, 0),), True, "rae")
    before = [
        turn(1),
        turn(2, scope=11),
        turn(3, reply="a"),
        turn(4, role="assistant"),
        turn(5, reply="b"),
        turn(6, reply="c"),
        ruling,
        RulesUpgraded(8, 1, at=AT, rules=2, moved=(), trace=Trace("upgraded")),
        turn(9, scope=11, reply="d"),
    ]
    for event in before:
        write(log, event)
    links = [log.link(seq) for seq in range(1, 10)]

    write(log, erasure(10, [3, 4], user_turns=[3], answers=[5]))

    after = dict(enumerate(everything(log), 1))
    assert [after[seq] for seq in (1, 2, 7, 9)] == [before[seq - 1] for seq in (1, 2, 7, 9)]
    assert after[3].said.startswith(BLANK_USER_TURN) and after[3].answer.startswith(BLANK)
    assert after[4].said.startswith(BLANK) and after[4].answer is None
    assert after[5].said == before[4].said and after[5].answer.startswith(BLANK)
    assert (after[6].said, after[6].answer) == (before[5].said, before[5].answer)
    assert all(after[seq].trace.startswith(BLANK) for seq in (3, 4, 5, 6, 8))
    assert after[10].trace == Trace("after")
    assert [log.link(seq) for seq in range(1, 10)] == links
    assert log.verify().problems == []


def test_a_later_erasure_blanks_the_trace_of_an_earlier_one(log):
    write_next(log, 2)
    write(log, erasure(3, [2]))
    write(log, erasure(4, [1, 2], user_turns=[1]))
    write(log, erasure(5, []))
    write_next(log)
    assert [isinstance(event.trace, str) for event in everything(log)] == [True, True, True, False, False, False]
    assert log.verify().problems == []


@pytest.mark.parametrize(
    "bad",
    [
        erasure(4, [1]),
        erasure(4, [3]),
        erasure(4, [], answers=[3]),
        erasure(4, [4]),
        erasure(4, [2], user_turns=[]),
        erasure(4, [], user_turns=[2]),
        erasure(5, [2]),
    ],
)
def test_an_erasure_at_odds_with_the_log_is_refused(log, bad):
    events = [created(), turn(2), turn(3, scope=2)]
    write(log, *events)
    with pytest.raises(InputError):
        write(log, bad)
    assert everything(log) == events


def test_objects_are_found_by_their_seal(log):
    seal = log.put_object(b"{}")
    assert (seal, log.get_object(seal)) == (sha256(b"{}").hexdigest(), b"{}")
    for unknown in ("0" * 64, "../log/x"):
        with pytest.raises(DamageError):
            log.get_object(unknown)


@pytest.mark.parametrize(
    "naming",
    [
        lambda seal: PackInstalled(1, AT, "ops", "domain", seal),
        lambda seal: SplitStored(1, AT, "dev", seal),
        lambda seal: GateRan(1, AT, "p", True, "basis", seal),
        lambda seal: ChangeProposed(1, AT, "p", PackMutationProposal(packs=(PackEdit("a"), PackEdit("b", seal)))),
        lambda seal: ChangeProposed(1, AT, "p", CourseProposal(course=seal)),
    ],
)
def test_verify_wants_every_object_that_an_event_names(log, naming):
    seal = sha256(b"{}").hexdigest()
    write(log, naming(seal))
    assert [(problem.file, problem.seq) for problem in log.verify().problems] == [(f"objects/{seal}.json", 1)]
    log.put_object(b"{}")
    assert log.verify().problems == []


def test_verify_tells_its_progress(log):
    for _ in range(6):
        write_next(log)
    calls = []
    log.verify(lambda done, total: calls.append((done, total)))
    assert calls == sorted(calls) and calls[-1] == (6, 6)
