"""A gap as a reviewer sees it: with examples, and with what people said that might be the answer."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Literal

from msgspec import Struct

from dripstone.events.schema.readings import Intent, Question
from dripstone.events.schema.turns import EpistemicStatus
from dripstone.handlers.answering.matching import keys_for, shelves_for, shelves_of
from dripstone.handlers.reading import labelled, topic
from dripstone.handlers.rules.conflict import NO_OWNER, ClaimKey
from dripstone.projections.gaps.unanswered import Unanswered, unanswered
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.scope.rows import Turn, turn_row
from dripstone.projections.store import Store

MOST_EXAMPLES = 3
MOST_LEADS = 3  # of each kind
QUESTIONS_FOLLOWED = 8
TURNS_FOLLOWED = 30
SCOPES_SEARCHED = 50


class Example(Struct, frozen=True):
    seq: int
    scope: str
    speaker: str
    text: str


class Lead(Example, frozen=True):
    kind: Literal["reply", "statement"] = "reply"
    entry: str | None = None
    status: EpistemicStatus | None = None


class Gap(Struct, frozen=True):
    question: str
    subject: str
    intent: Intent
    state: str | None
    connective: str | None
    object: str | None
    askers: int
    times_asked: int
    in_pack: bool
    examples: list[Example]
    leads: list[Lead]


def gaps(store: Store, scope: int | None, limit: int | None) -> list[Gap]:
    seqs_of = cache(store.directory.seqs)
    return [_gap(store, group, scope, seqs_of) for group in unanswered(store.topics, store.shared.now, scope)[:limit]]


def stated_about(
    store: Store, subject: str, scope: int | None = None
) -> Iterator[tuple[ScopeState, EntryState, ClaimKey]]:
    """Entries without an owner that have this subject, in every scope, the newest scope first."""
    lexicon = store.shared.now.lexicon
    name = lexicon.name(subject)
    numbers = {number for spelling in lexicon.spellings(name) for number in store.topics.get(spelling).stated_in}
    for number in sorted(numbers if scope is None else numbers & {scope}, reverse=True):
        state = store.state(number)
        for row in state.vault.index.by_word.get(name, ()):
            key = state.vault.index.key(state.data.entries[row])
            if key.owner == NO_OWNER and key.subject == name:
                yield state, state.data.entries[row], key


def would_answer(key: ClaimKey, intent: Intent, question: Question) -> bool:
    if intent is Intent.VERIFICATION:
        return any(
            (key.connective, key.object) == (asked.connective, asked.object) for asked in keys_for(question, [NO_OWNER])
        )
    return not set(shelves_of(key)).isdisjoint(shelves_for(intent, question, [NO_OWNER]))


def _gap(store: Store, group: Unanswered, scope: int | None, seqs_of: Callable[[int], list[int]]) -> Gap:
    question, subject = group.question, group.question.subject or ""
    latest_of_each = {(asked.scope, asked.speaker): asked for asked in group.asked}
    followed = list(latest_of_each.values())[: -QUESTIONS_FOLLOWED - 1 : -1]
    turns = [(asked.scope, turn) for asked in followed if (turn := turn_row(store.event(asked.seq)))]
    replies = (_reply_to(store, turn, seqs_of(number)) for number, turn in turns)
    return Gap(
        labelled(topic(group.intent, question), (subject, question.object), store.shared.now.lexicon),
        subject,
        group.intent,
        question.state,
        question.connective,
        question.object,
        group.askers,
        len(group.asked),
        subject in store.shared.now.lexicon.canonical,
        [Example(turn.seq, turn.scope, turn.speaker, turn.text) for _, turn in turns[:MOST_EXAMPLES]],
        [*islice(_statements(store, group, scope), MOST_LEADS), *islice(filter(None, replies), MOST_LEADS)],
    )


def _statements(store: Store, group: Unanswered, scope: int | None) -> Iterator[Lead]:
    searched = set()
    for state, entry, key in stated_about(store, group.question.subject or "", scope):
        searched.add(state.data.name)
        if len(searched) > SCOPES_SEARCHED:
            return
        if entry.status is not EpistemicStatus.FALSIFIED and would_answer(key, group.intent, group.question):
            voice = entry.voice
            yield Lead(voice.seq, state.data.name or "", voice.speaker, voice.text, "statement", entry.id, entry.status)


def _reply_to(store: Store, asked: Turn, seqs: list[int]) -> Lead | None:
    """The next turn meant for the asker: one that names them or, where few are talking, any or an assistant's."""
    start = bisect_right(seqs, asked.seq)
    later = (turn_row(event) for event in store.fetch(seqs[start : start + TURNS_FOLLOWED]))
    others = [
        turn
        for turn in later
        if turn and turn.conversation == asked.conversation and turn.speaker != asked.speaker and turn.role != "tool"
    ]
    alone = len({turn.speaker for turn in others}) == 1
    crowded = len({turn.speaker for turn in others if turn.role == "user"}) > 1
    for turn in others:
        addressed = (
            alone or (turn.role == "assistant" and not crowded) or asked.speaker.casefold() in turn.text.casefold()
        )
        if addressed and turn.boundary_clean and not turn.text.rstrip().endswith("?"):
            return Lead(turn.seq, turn.scope, turn.speaker, turn.text)
    return None
