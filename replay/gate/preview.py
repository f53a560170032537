"""A proposal's effects, old beside new: as of now while it waits, and as of its last gate once it is decided."""

from collections.abc import Sequence

from msgspec import Struct

from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.projections.answering.answer import reply_to
from dripstone.projections.shared.acceptance import as_if_accepted
from dripstone.projections.shared.admission import objections
from dripstone.projections.shared.differences import Difference, differences
from dripstone.projections.shared.fold import ProposalRecord, Shared
from dripstone.projections.shared.phrasings import ERASED, titled, words_of
from dripstone.projections.store import Store
from dripstone.replay.gate.impact import Reasked, respelled_heads
from dripstone.replay.gate.proposals import is_withheld


class ChangedAnswer(Struct, frozen=True):
    seq: int
    scope: str
    speaker: str
    text: str
    before: str
    after: str


def changed_answers(store: Store, record: ProposalRecord, seqs: Sequence[int]) -> list[ChangedAnswer]:
    """These recorded requests, answered without and with the change as its last gate saw it."""
    if not seqs or is_withheld(store, record):
        return []
    shared = _as_gated(store.shared, record)
    before, after = shared.now, as_if_accepted(shared, titled(store, record.proposed), store.position + 1).now
    heads, rows = respelled_heads(before, after), []
    for event in map(store.event, seqs):
        if isinstance(event, TurnRecorded) and isinstance(said := event.said, Said):
            was, new = (reply_to(said, Reasked(store, event, each, heads).whole) for each in (before, after))
            rows.append(ChangedAnswer(event.seq, said.scope, said.speaker, said.text, was, new))
    return rows


def differences_of(store: Store, record: ProposalRecord) -> list[Difference]:
    if is_withheld(store, record):
        return []
    shared = store.shared if record.state == "pending" else _as_gated(store.shared, record)
    proposed = titled(store, record.proposed)
    after = None if objections(shared, proposed) else as_if_accepted(shared, proposed, store.position + 1).now
    return differences(shared, proposed, after, lambda phrasing: words_of(store, phrasing) or ERASED)


def _as_gated(shared: Shared, record: ProposalRecord) -> Shared:
    gated = record.gates[-1]
    if gated.basis == shared.basis():
        return shared
    return Shared(shared.get_object, (event for event in shared.events if event.seq < gated.seq))
