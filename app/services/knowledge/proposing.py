"""Recording a proposal with its gate result. Every way of teaching ends here, and nothing here accepts anything."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.changes import AnyChange
from dripstone.events.schema.messages import check_text
from dripstone.events.schema.types import ChangeProposed, GateRan, ProposalReviewed
from dripstone.handlers.rules.hashing import id_of
from dripstone.projections.shared.admission import objections
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal, proposal_row
from dripstone.replay.gate.report import GateReport
from dripstone.replay.gate.run import run_gate
from dripstone.replay.gate.standing import lapsed_evidence
from dripstone.session import Session
from dripstone.transaction import Transaction

UNNAMED = "its author"


class Draft(NamedTuple):
    """What to propose, with the fields of `ChangeProposed` that say where it came from."""

    change: AnyChange
    lineage: dict[str, Any] = {}  # noqa: RUF012
    revises: str | None = None  # a proposal that it takes the place of


class Gated(NamedTuple):
    """The gate runs without the write lock, so its result counts only if it still holds once that is taken."""

    report: GateReport
    basis: str
    erasure: int
    until: int

    @classmethod
    def run(cls, store: Store, proposed: ChangeProposed) -> "Gated":
        return cls(run_gate(store, proposed), store.shared.basis(), store.last_erasure, store.position)

    def holds_in(self, store: Store) -> bool:
        return (self.basis, self.erasure) == (store.shared.basis(), store.last_erasure)

    def record(self, tx: Transaction, proposal_id: str) -> None:
        seal = tx.store.log.put_object(msgspec.json.encode(self.report))
        tx.add(GateRan, tx.now(), proposal_id, self.report.passed, self.basis, seal, self.until)


def submit(session: Session, draft: Callable[[Store], Draft | None], author: str) -> Proposal | None:
    """None if `draft` has nothing to propose. It is asked again if shared knowledge changes meanwhile."""
    check_text("`author`", author, may_be_empty=True)
    author = author.strip()
    while True:
        with session.aside() as store:
            if (drafted := draft(store)) is None:
                return None
            if store.shared.now.settings.second_reviewer and not author:
                raise InputError("this store asks for a second reviewer, so a proposal must name its `author`")
            change, number = _as_stored(drafted.change), len(store.shared.proposals)
            proposal_id, fields = id_of("proposal", change, number), {"author": author, **drafted.lineage}
            proposed = ChangeProposed(store.position + 1, datetime.min, proposal_id, change, **fields)
            if reasons := objections(store.shared, proposed):
                raise RefusedError("; ".join(reasons))
            for record in store.shared.waiting.values():
                if record.proposed.change == change and not lapsed_evidence(store, record.proposed):
                    return proposal_row(store, record)
            gated = Gated.run(store, proposed)
        with session.writing() as tx:
            shared = tx.store.shared
            if gated.holds_in(tx.store) and len(shared.proposals) == number:
                tx.add(ChangeProposed, tx.now(), proposal_id, change, **fields)
                gated.record(tx, proposal_id)
                if drafted.revises in shared.waiting and gated.report.passed:
                    note = f"Revised as proposal {proposal_id}."
                    tx.add(ProposalReviewed, tx.now(), drafted.revises, "withdrawn", author or UNNAMED, note)
                tx.commit()
                break
    return row_aside(session, proposal_id)


def row_aside(session: Session, proposal_id: str) -> Proposal:
    """A waiting proposal's row looks into other scopes for dissent, so it is made without the write lock."""
    with session.aside() as store:
        return proposal_row(store, store.shared.proposals[proposal_id])


def submit_draft(session: Session, draft: Callable[[Store], Draft], author: str) -> Proposal:
    """For a draft that always leads to a proposal."""
    submitted = submit(session, draft, author)
    assert submitted is not None
    return submitted


def _as_stored(change: AnyChange) -> AnyChange:
    """As it will read back from the log, which also checks the types of what a caller built by hand."""
    try:
        stored: AnyChange = msgspec.json.decode(msgspec.json.encode(change), type=type(change))
    except (msgspec.ValidationError, TypeError, UnicodeEncodeError) as error:
        raise InputError(f"the proposal is not well formed: {error}") from None
    return stored
