"""Learned phrasings."""

from msgspec import Struct

from dripstone.events.schema.changes import ClaimRef, RecognizerProposal
from dripstone.events.schema.knowledge import Recognizer
from dripstone.projections import lookup
from dripstone.projections.discovery.recognizers import NewReading, missed_phrasings, new_readings
from dripstone.projections.shared.fold import recognizer_id
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal, proposal_row
from dripstone.services.checks import page
from dripstone.services.knowledge.proposing import Draft, submit_draft
from dripstone.services.knowledge.reviewing import find_proposal
from dripstone.session import Session


class DerivedRecognizer(Struct, frozen=True):
    id: str
    connective: str
    template: str
    proposal: Proposal  # its evidence is the anchors


def _row(recognizer: Recognizer, proposal: Proposal) -> DerivedRecognizer:
    return DerivedRecognizer(recognizer_id(recognizer), recognizer.connective, " ".join(recognizer.template), proposal)


def recognizers(store: Store) -> list[DerivedRecognizer]:
    """Those in use."""
    accepted = (record for record in store.shared.proposals.values() if record.state == "accepted")
    taught = {each: record for record in accepted for each in record.proposed.change.recognizers}
    return [_row(each, proposal_row(store, taught[each])) for each in store.shared.recognizers.values()]


def derive_recognizers(session: Session, *, author: str = "") -> list[DerivedRecognizer]:
    """Propose each phrasing that the reader missed and that three COHERENT entries anchor."""
    with session.aside() as store:
        missed = missed_phrasings(store)
    return [_propose(session, recognizer, anchors, author) for recognizer, anchors in missed.items()]


def _propose(session: Session, recognizer: Recognizer, anchors: tuple[ClaimRef, ...], author: str) -> DerivedRecognizer:
    draft = Draft(RecognizerProposal(recognizers=(recognizer,)), {"evidence": anchors})
    return _row(recognizer, submit_draft(session, lambda _: draft, author))


def newly_read(store: Store, proposal_id: str, limit: int | None = 10) -> list[NewReading]:
    """What a proposal's recognizers would have read in recorded turns. Those turns stay as they were read."""
    recognizers = find_proposal(store, proposal_id).proposed.change.recognizers
    return page(new_readings(store, recognizers), 0, limit)


def retire_recognizer(session: Session, recognizer: str, *, author: str = "") -> Proposal:
    """Propose to stop using one. The entries that it read stay."""

    def draft(store: Store) -> Draft:
        return Draft(RecognizerProposal(retires=(lookup.one_of(recognizer, store.shared.recognizers, "recognizer"),)))

    return submit_draft(session, draft, author)
