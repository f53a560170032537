"""Working out all that an erasure must blank, and remembering which ids must not come back."""

from datetime import datetime

from msgspec.structs import replace

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.turns import Answer, Said, Trace
from dripstone.events.schema.types import BLANK, BLANK_USER_TURN, ContentErased, TurnRecorded
from dripstone.handlers.rules.hashing import erased_id
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.store import Store


def plan_erasure(
    store: Store, scope: str, speaker: str | None, turn_id: str | None, at: datetime, key: str
) -> ContentErased:
    number = store.directory.numbers.get(scope)
    if number is None:
        raise InputError("there is no such scope, or it is erased already; `dripstone scopes` lists them")
    seqs = store.directory.seqs(number)
    turns, user_turns, ids, ordinals = [], [], [], set()
    recorded = (event for event in store.fetch(seqs) if isinstance(event, TurnRecorded))
    for ordinal, event in enumerate(recorded, 1):
        said = event.said
        if isinstance(said, Said) and speaker in (None, said.speaker) and turn_id in (None, said.id):
            turns.append(event.seq)
            ordinals.add(ordinal)
            if said.role == "user":
                user_turns.append(event.seq)
            if not said.id.startswith(LIVE_ID_PREFIX):
                ids.append(erased_id(key, scope, said.id))
    if not turns:
        raise InputError(f"the scope has no {'turn with that id' if turn_id else 'turn by that speaker'}")

    erased = set(turns)
    # An entry's id is a hash of its claim, so an answer that cites it must go even if it quoted somebody else.
    entries = {entry.id for entry in store.state(number).data.entries if any(s.seq in erased for s in entry.statements)}
    answers = []
    after = ScopeState(store.shared.moments)
    for each in store.fetch(seqs):
        if isinstance(each, TurnRecorded) and isinstance(each.said, Said):
            if each.seq in erased:
                each = replace(each, said=BLANK_USER_TURN if each.said.role == "user" else BLANK, answer=BLANK)
            elif isinstance(each.answer, Answer) and any(
                citation.turn in ordinals or citation.id in entries for citation in each.answer.citations
            ):
                answers.append(each.seq)
                each = replace(each, answer=BLANK)
        after.apply(each)
    after.merge(store.position)
    return ContentErased(
        store.position + 1,
        number,
        at,
        tuple(turns),
        tuple(user_turns),
        tuple(answers),
        key,
        tuple(sorted(ids)),
        Trace(after.data.digest),
    )
