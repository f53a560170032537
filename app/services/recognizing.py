"""The calls of `Runtime` that concern learned phrasings."""

from itertools import islice

from msgspec import Struct

from dripstone.access import check_count
from dripstone.events.schema.changes import RecognizerProposal
from dripstone.events.schema.knowledge import Recognizer
from dripstone.projections import lookup
from dripstone.projections.discovery.recognizers import NewReading, missed_phrasings, new_readings
from dripstone.projections.shared.fold import recognizer_id
from dripstone.replay.gate.proposals import Proposal, proposal_row
from dripstone.services.reviewing import Reviewing, find_proposal


class DerivedRecognizer(Struct, frozen=True):
    id: str
    connective: str
    template: str
    proposal: Proposal  # its evidence is the anchors


def _row(recognizer: Recognizer, proposal: Proposal) -> DerivedRecognizer:
    return DerivedRecognizer(recognizer_id(recognizer), recognizer.connective, " ".join(recognizer.template), proposal)


class Recognizing(Reviewing):
    def recognizers(self) -> list[DerivedRecognizer]:
        """Those in use."""
        with self._reading() as store:
            accepted = (record for record in store.shared.proposals.values() if record.state == "accepted")
            taught = {each: record for record in accepted for each in record.proposed.change.recognizers}
            return [_row(each, proposal_row(store, taught[each])) for each in store.shared.recognizers.values()]

    def derive_recognizers(self) -> list[DerivedRecognizer]:
        """Propose each phrasing that the reader missed and that three COHERENT entries anchor."""
        with self._reading() as store:
            missed = missed_phrasings(store)
        derived = []
        for recognizer, anchors in missed.items():
            with self._writing() as store:
                proposal = self._submit(store, RecognizerProposal(recognizers=(recognizer,)), evidence=anchors)
            derived.append(_row(recognizer, proposal))
        return derived

    def newly_read(self, proposal_id: str, limit: int | None = 10) -> list[NewReading]:
        """What a proposal's recognizers would have read in recorded turns. Those turns stay as they were read."""
        check_count("limit", limit)
        with self._reading() as store:
            recognizers = find_proposal(store, proposal_id).proposed.change.recognizers
            return list(islice(new_readings(store, recognizers), limit))

    def retire_recognizer(self, recognizer: str) -> Proposal:
        """Propose to stop using one. The entries that it read stay."""
        with self._writing() as store:
            found = lookup.starting(recognizer, store.shared.recognizers)
            retired = lookup.only(found, "recognizer", recognizer, "recognizer list")
            return self._submit(store, RecognizerProposal(retires=(retired,)))
