"""Working out all that an erasure must blank in one scope, what it must uphold, and what it moves."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.readings import StatementRef
from dripstone.events.schema.turns import Answer, EpistemicStatus, Said, Trace
from dripstone.events.schema.types import BLANK, BLANK_USER_TURN, ContentErased, Erased, Event, TurnRecorded, Upheld
from dripstone.handlers.rules.hashing import erased_id
from dripstone.projections.scope.entries import EntryState, Statement
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.store import Store


class Moved(Struct, frozen=True):
    """An entry that remains, and whose status the erasure changes."""

    scope: str
    entry: str
    text: str
    speaker: str
    before: EpistemicStatus
    after: EpistemicStatus


class Plan(NamedTuple):
    event: ContentErased  # its seq is 0 until a transaction numbers it
    moved: list[Moved]
    entries: int  # that somebody still stands by, and that go with their last statement


class _Picked(NamedTuple):
    seq: int
    by_user: bool
    id: str | None  # None for one that Dripstone gave, which no import can bring back
    asked_for: bool  # or it goes with one that was


def plan_erasure(
    store: Store, scope: int, doomed: Callable[[Said, int], bool], at: datetime, key: str, *, revives: bool = True
) -> Plan | None:
    """`doomed` is asked about each turn that is not erased yet, with its ordinal. None if it picks none.

    Unless it `revives`, what the erased turns replaced stays given up.
    """
    seqs = store.directory.seqs(scope)
    picked = _picked(store, seqs, doomed)
    turns, ordinals = [turn.seq for turn in picked.values()], picked.keys()
    if not turns:
        return None

    erased, before = set(turns), store.state(scope)
    touched = [entry for entry in before.data.entries if any(each.seq in erased for each in entry.statements)]
    event = ContentErased(
        0,
        scope,
        at=at,
        turns=tuple(turns),
        user_turns=tuple(turn.seq for turn in picked.values() if turn.by_user),
        answers=(),
        key=key,
        ids=tuple(sorted(erased_id(key, before.data.name or "", turn.id) for turn in picked.values() if turn.id)),
        upheld=(*_take_backs(before, erased), *(each for entry in touched for each in _overruled(entry, erased))),
        trace=Trace(""),
    )
    # An entry's id is a hash of its claim, so an answer that cites it must go even if it quoted somebody else.
    entries, answers = {entry.id for entry in touched}, []
    remaining = []
    for each in store.fetch(seqs):
        if isinstance(each, TurnRecorded) and isinstance(each.said, Said):
            if each.seq in erased:
                blank = BLANK_USER_TURN if each.said.role == "user" else BLANK
                each = replace(each, said=Erased(blank), answer=Erased(BLANK))
            elif isinstance(each.answer, Answer) and any(
                citation.turn in ordinals or citation.id in entries for citation in each.answer.citations
            ):
                answers.append(each.seq)
                each = replace(each, answer=Erased(BLANK))
        remaining.append(each)
    after = _folded(store, event, remaining)
    revives = revives and all(turn.asked_for for turn in picked.values())
    if not revives and (given_up := tuple(_revived(before, after, turns))):
        event = replace(event, upheld=event.upheld + given_up)
        after = _folded(store, event, remaining)
    gone = sum(bool(entry.holders) and all(each.seq in erased for each in entry.statements) for entry in touched)
    event = replace(event, answers=tuple(answers), trace=Trace(after.data.digest))
    return Plan(event, list(_moved(before, after)), gone)


def _folded(store: Store, erasure: ContentErased, events: Iterable[Event]) -> ScopeState:
    state = ScopeState(store.shared.moments, erasures=[*store.erasures_in(erasure.scope), erasure])
    for event in events:
        state.apply(event)
    state.merge(store.position)
    return state


def _revived(before: ScopeState, after: ScopeState, erased: list[int]) -> Iterator[Upheld]:
    """What speakers would stand by again. Each is taken back at the first erased turn after it."""
    for entry in after.data.entries:
        (was,) = before.vault.named_by([_reference(entry.statements[0])])
        for speaker in (each for each in entry.holders if each not in was.holders):
            own = [statement for statement in entry.statements if statement.speaker == speaker]
            if (later := bisect_right(erased, own[-1].seq)) < len(erased):
                yield from (Upheld(erased[later], _reference(statement), "retracted") for statement in own)


def _picked(store: Store, seqs: list[int], doomed: Callable[[Said, int], bool]) -> dict[int, _Picked]:
    """By ordinal. Two kinds of turn go with those that are doomed.

    A request to forget takes the turns that it named, or they would be remembered again. And a turn such as "Actually
    it's on Friday" goes with the one that it refers to, as its reading holds that turn's words.
    """
    turn_seqs: list[int] = []
    picked: dict[int, _Picked] = {}
    resting_on: dict[int, list[int]] = {}
    following: list[int] = []

    def pick(ordinal: int, seq: int, said: Said, asked_for: bool) -> None:
        given_id = None if said.id.startswith(LIVE_ID_PREFIX) else said.id
        picked[ordinal] = _Picked(seq, said.role == "user", given_id, asked_for)
        following.extend(passage.turn for passage in said.reading.forgets)

    for event in store.fetch(seqs):
        if isinstance(event, TurnRecorded):
            turn_seqs.append(event.seq)
            if isinstance(said := event.said, Said):
                for earlier in said.reading.rests_on:
                    resting_on.setdefault(earlier, []).append(len(turn_seqs))
                if doomed(said, len(turn_seqs)):
                    pick(len(turn_seqs), event.seq, said, asked_for=True)
    following += (later for ordinal in picked for later in resting_on.get(ordinal, ()))
    while following:
        if (ordinal := following.pop()) not in picked:
            event = store.event(turn_seqs[ordinal - 1])
            if isinstance(event, TurnRecorded) and isinstance(event.said, Said):
                pick(ordinal, event.seq, event.said, asked_for=False)
                following += resting_on.get(ordinal, ())
    return dict(sorted(picked.items()))


def _reference(statement: Statement) -> StatementRef:
    return StatementRef(statement.turn, statement.claim)


def _take_backs(state: ScopeState, erased: set[int]) -> Iterator[Upheld]:
    """Those that named no statement: what they meant rests on the turns before them, which may be about to go."""
    first = min(erased)
    for seq, row, speaker in state.data.take_backs.made:
        if seq > first and seq not in erased:
            for statement in state.data.entries[row].statements:
                if statement.speaker == speaker and statement.seq < seq and statement.seq not in erased:
                    yield Upheld(seq, _reference(statement), "retracted")


def _overruled(entry: EntryState, erased: set[int]) -> Iterator[Upheld]:
    """A ruling names the statements made before it. If those all go, it must hold for the first one that stays."""
    first = next((statement for statement in entry.statements if statement.seq not in erased), None)
    if first is None:
        return
    rulings = [step.reason for step in entry.history if step.seq < first.seq and step.reason in ("ruled", "reinstated")]
    if rulings[-1:] == ["ruled"]:
        yield Upheld(first.seq, _reference(first), "ruled_false")


def _moved(before: ScopeState, after: ScopeState) -> Iterator[Moved]:
    for entry in after.data.entries:
        (was,) = before.vault.named_by([_reference(entry.statements[0])])
        if was.status is not entry.status:
            voice = entry.voice
            yield Moved(after.data.name or "", entry.id, voice.text, voice.speaker, was.status, entry.status)
