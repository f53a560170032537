"""The one way into shared knowledge: proposal, gate, review."""

from typing import Any

import msgspec

from dripstone.access import Access, check_count
from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.changes import AnyChange, ClaimRef
from dripstone.events.schema.messages import check_text
from dripstone.events.schema.types import ChangeProposed, Decision, EntryRuled, GateRan, ProposalReviewed
from dripstone.handlers.rules.hashing import id_of
from dripstone.projections import lookup
from dripstone.projections.scope.rows import Entry, entry_row
from dripstone.projections.shared.acceptance import acceptance_events
from dripstone.projections.shared.admission import objections
from dripstone.projections.shared.fold import ProposalRecord, ProposalState
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import ChangedAnswer, Proposal, changed_answers, lapsed_evidence, proposal_row
from dripstone.replay.gate.run import GateReport, run_gate

LONGEST_NOTE = 10_000


def find_proposal(store: Store, proposal_id: str) -> ProposalRecord:
    proposals = store.shared.proposals
    return proposals[lookup.only(lookup.starting(proposal_id, proposals), "proposal", proposal_id, "proposals")]


class Reviewing(Access):
    def proposals(self, state: ProposalState | None = None) -> list[Proposal]:
        with self._reading() as store:
            return [proposal_row(store, r) for r in store.shared.proposals.values() if state in (None, r.state)]

    def proposal(self, proposal_id: str) -> Proposal:
        with self._reading() as store:
            return proposal_row(store, find_proposal(store, proposal_id))

    def changed_answers(self, proposal_id: str, limit: int = 10) -> list[ChangedAnswer]:
        """Recorded questions with their answers before and after the proposal."""
        check_count("limit", limit)
        with self._reading() as store:
            return changed_answers(store, find_proposal(store, proposal_id), limit)

    def reproduce_gate(self, proposal_id: str) -> GateReport:
        """Run a proposal's last gate again, on the store as it was then. Nothing is recorded."""
        with self._reading() as store:
            record = find_proposal(store, proposal_id)
            past = Store(store.log, record.gates[-1].seq - 1)
            past.refresh()
            return run_gate(past, record.proposed)

    def accept(self, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
        """Raises `RefusedError` if the evidence has lapsed, or if the gate, run again after any change, says no."""
        return self._review(proposal_id, "accepted", reviewer, note)

    def reject(self, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
        return self._review(proposal_id, "rejected", reviewer, note)

    def withdraw(self, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
        return self._review(proposal_id, "withdrawn", reviewer, note)

    def falsify(self, entry_id: str, *, reviewer: str) -> Entry:
        """Rule a vault entry false. Stating it again does not undo that; `reinstate` does."""
        return self._rule(entry_id, True, reviewer)

    def reinstate(self, entry_id: str, *, reviewer: str) -> Entry:
        return self._rule(entry_id, False, reviewer)

    def _submit(self, store: Store, change: AnyChange, **lineage: Any) -> Proposal:
        """Record a proposal with its gate result. Call it while writing."""
        shared = store.shared
        change = _as_stored(change)
        if reasons := objections(shared, change):
            raise RefusedError("; ".join(reasons))
        for record in shared.proposals.values():
            if record.state == "pending" and record.proposed.change == change and not lapsed_evidence(store, record):
                return proposal_row(store, record)
        proposal_id = id_of("proposal", change, len(shared.proposals))
        store.add(ChangeProposed(store.position + 1, self._now(), proposal_id, change, **lineage))
        self._gate(store, shared.proposals[proposal_id])
        return proposal_row(store, shared.proposals[proposal_id])

    def _gate(self, store: Store, record: ProposalRecord) -> None:
        report = run_gate(store, record.proposed)
        seal = store.log.put_object(msgspec.json.encode(report))
        store.add(
            GateRan(store.position + 1, self._now(), record.proposed.id, report.passed, store.shared.basis(), seal)
        )

    def _review(self, proposal_id: str, decision: Decision, reviewer: str, note: str) -> Proposal:
        check_text("reviewer", reviewer)
        check_text("note", note, LONGEST_NOTE, may_be_empty=True)
        with self._writing() as store:
            record = find_proposal(store, proposal_id)
            if (state := record.state) != "pending":
                raise RefusedError(f"proposal {record.proposed.id} is already {state}; to try again, propose it anew")
            if decision == "accepted":
                if lapsed := lapsed_evidence(store, record):
                    raise RefusedError(f"proposal {record.proposed.id} cannot be accepted: {lapsed}")
                if record.gates[-1].basis != store.shared.basis():
                    self._gate(store, record)
            if record.gates[-1].passed:
                review = ProposalReviewed(store.position + 1, self._now(), record.proposed.id, decision, reviewer, note)
                landing = decision == "accepted"
                for event in (
                    acceptance_events(store.shared, record.proposed, review, store.log.put_object)
                    if landing
                    else [review]
                ):
                    store.add(event)
            proposal = proposal_row(store, record)
        if proposal.state != decision:
            reasons = "; ".join(proposal.gate.reasons)
            raise RefusedError(
                f"things have changed since proposal {proposal.id} was gated, and the gate now rejects it: {reasons}"
            )
        return proposal

    def _rule(self, entry_id: str, falsified: bool, reviewer: str) -> Entry:
        check_text("reviewer", reviewer)
        with self._writing() as store:
            state, entry = lookup.only(lookup.entries_by(store, entry_id), "entry", entry_id, "vault")
            if entry.ruled_false == falsified:
                raise RefusedError(f"entry {entry.id} is {'already' if falsified else 'not'} ruled false")
            statements = tuple(ClaimRef(statement.seq, statement.claim) for statement in entry.statements)
            number = store.directory.numbers[state.data.name or ""]
            store.add(EntryRuled(store.position + 1, number, self._now(), statements, falsified, reviewer))
            return entry_row(state, entry)


def _as_stored(change: AnyChange) -> AnyChange:
    """As it will read back from the log, which also checks the types of what a caller built by hand."""
    try:
        stored: AnyChange = msgspec.json.decode(msgspec.json.encode(change), type=type(change))
    except (msgspec.ValidationError, TypeError, UnicodeEncodeError) as error:
        raise InputError(f"the proposal is not well formed: {error}") from None
    return stored
