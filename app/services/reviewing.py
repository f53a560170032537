"""The one way into shared knowledge: proposal, gate, review."""

import sys
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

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
from dripstone.replay.gate import proposals as rows
from dripstone.replay.gate.proposals import ChangedAnswer, Proposal, lapsed_evidence, proposal_row
from dripstone.replay.gate.run import GateReport, run_gate
from dripstone.services.checks import check_count
from dripstone.session import Session
from dripstone.transaction import Transaction

LONGEST_NOTE = 10_000


class Draft(NamedTuple):
    """What to propose, with the fields of `ChangeProposed` that say where it came from."""

    change: AnyChange
    lineage: dict[str, Any] = {}  # noqa: RUF012


class _Gated(NamedTuple):
    """The gate runs without the write lock, so its result counts only if `basis` is still the store's."""

    report: GateReport
    basis: str
    until: int


def find_proposal(store: Store, proposal_id: str) -> ProposalRecord:
    proposals = store.shared.proposals
    return proposals[lookup.one_of(proposal_id, proposals, "proposal")]


def proposals(store: Store, state: ProposalState | None = None) -> list[Proposal]:
    return [proposal_row(store, r) for r in store.shared.proposals.values() if state in (None, r.state)]


def proposal(store: Store, proposal_id: str) -> Proposal:
    return proposal_row(store, find_proposal(store, proposal_id))


def changed_answers(store: Store, proposal_id: str, limit: int = 10) -> list[ChangedAnswer]:
    """Recorded questions with their answers before and after the proposal."""
    check_count("limit", limit)
    return rows.changed_answers(store, find_proposal(store, proposal_id), min(limit, sys.maxsize))


def reproduce_gate(store: Store, proposal_id: str) -> GateReport:
    """Run a proposal's last gate again, on the store as it was then. Nothing is recorded."""
    record = find_proposal(store, proposal_id)
    past = Store(store.log, record.gates[-1].until or record.gates[-1].seq - 1)
    past.refresh()
    return run_gate(past, record.proposed)


def accept(session: Session, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
    """Raises `RefusedError` if the evidence has lapsed, or if the gate, run again after any change, says no."""
    return _review(session, proposal_id, "accepted", reviewer, note)


def reject(session: Session, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
    return _review(session, proposal_id, "rejected", reviewer, note)


def withdraw(session: Session, proposal_id: str, *, reviewer: str, note: str = "") -> Proposal:
    return _review(session, proposal_id, "withdrawn", reviewer, note)


def falsify(session: Session, entry_id: str, *, reviewer: str) -> Entry:
    """Rule a vault entry false. Stating it again does not undo that; `reinstate` does."""
    return _rule(session, entry_id, True, reviewer)


def reinstate(session: Session, entry_id: str, *, reviewer: str) -> Entry:
    return _rule(session, entry_id, False, reviewer)


def submit(session: Session, draft: Callable[[Store], Draft | None]) -> Proposal | None:
    """Record a proposal with its gate result. `draft` is asked again if shared knowledge changes meanwhile."""
    while True:
        with session.aside() as store:
            if (drafted := draft(store)) is None:
                return None
            change = _as_stored(drafted.change)
            if reasons := objections(store.shared, ChangeProposed(store.position + 1, datetime.min, "", change)):
                raise RefusedError("; ".join(reasons))
            for record in store.shared.proposals.values():
                if (
                    record.state == "pending"
                    and record.proposed.change == change
                    and not lapsed_evidence(store, record)
                ):
                    return proposal_row(store, record)
            number = len(store.shared.proposals)
            proposal_id = id_of("proposal", change, number)
            gated = _gate(
                store, ChangeProposed(store.position + 1, datetime.min, proposal_id, change, **drafted.lineage)
            )
        with session.writing() as tx:
            shared = tx.store.shared
            if (shared.basis(), len(shared.proposals)) == (gated.basis, number):
                tx.add(ChangeProposed, tx.now(), proposal_id, change, **drafted.lineage)
                _add_result(tx, proposal_id, gated)
                tx.commit()
                return proposal_row(tx.store, shared.proposals[proposal_id])


def submit_change(session: Session, change: Callable[[Store], AnyChange]) -> Proposal:
    """For a change that has no lineage, and always leads to a proposal."""
    submitted = submit(session, lambda store: Draft(change(store)))
    assert submitted is not None
    return submitted


def _gate(store: Store, proposed: ChangeProposed) -> _Gated:
    return _Gated(run_gate(store, proposed), store.shared.basis(), store.position)


def _add_result(tx: Transaction, proposal_id: str, gated: _Gated) -> None:
    seal = tx.store.log.put_object(msgspec.json.encode(gated.report))
    tx.add(GateRan, tx.now(), proposal_id, gated.report.passed, gated.basis, seal, gated.until)


def _review(session: Session, proposal_id: str, decision: Decision, reviewer: str, note: str) -> Proposal:
    check_text("reviewer", reviewer)
    check_text("note", note, LONGEST_NOTE, may_be_empty=True)
    with session.reading() as store:
        _undecided(store, proposal_id, decision)
    gated = None
    while True:
        with session.writing() as tx:
            store, record = tx.store, _undecided(tx.store, proposal_id, decision)
            if gated and gated.basis == store.shared.basis():
                _add_result(tx, record.proposed.id, gated)
            if decision != "accepted" or record.gates[-1].basis == store.shared.basis():
                if record.gates[-1].passed:
                    _add_decision(tx, record, decision, reviewer, note)
                tx.commit()
                decided = proposal_row(store, record)
                break
        with session.aside() as store:
            gated = _gate(store, record.proposed)
    if decided.state != decision:
        reasons = "; ".join(decided.gate.reasons)
        raise RefusedError(
            f"things have changed since proposal {decided.id} was gated, and the gate now rejects it: {reasons}"
        )
    return decided


def _undecided(store: Store, proposal_id: str, decision: Decision) -> ProposalRecord:
    record = find_proposal(store, proposal_id)
    if (state := record.state) != "pending":
        raise RefusedError(f"proposal {record.proposed.id} is already {state}; to try again, propose it anew")
    if decision == "accepted" and (lapsed := lapsed_evidence(store, record)):
        raise RefusedError(f"proposal {record.proposed.id} cannot be accepted: {lapsed}")
    return record


def _add_decision(tx: Transaction, record: ProposalRecord, decision: Decision, reviewer: str, note: str) -> None:
    review, store = ProposalReviewed(tx.next_seq, tx.now(), record.proposed.id, decision, reviewer, note), tx.store
    landing = decision == "accepted"
    for event in (
        acceptance_events(store.shared, record.proposed, review, store.log.put_object) if landing else [review]
    ):
        tx.add_made(event)


def _rule(session: Session, entry_id: str, falsified: bool, reviewer: str) -> Entry:
    check_text("reviewer", reviewer)
    with session.writing() as tx:
        state, entry = lookup.find_entry(tx.store, entry_id)
        if entry.ruled_false == falsified:
            raise RefusedError(f"entry {entry.id} is {'already' if falsified else 'not'} ruled false")
        statements = tuple(ClaimRef(statement.seq, statement.claim) for statement in entry.statements)
        tx.add(EntryRuled, tx.store.directory.numbers[state.data.name or ""], tx.now(), statements, falsified, reviewer)
        tx.commit()
        return entry_row(state, entry)


def _as_stored(change: AnyChange) -> AnyChange:
    """As it will read back from the log, which also checks the types of what a caller built by hand."""
    try:
        stored: AnyChange = msgspec.json.decode(msgspec.json.encode(change), type=type(change))
    except (msgspec.ValidationError, TypeError, UnicodeEncodeError) as error:
        raise InputError(f"the proposal is not well formed: {error}") from None
    return stored
