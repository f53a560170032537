"""A proposal as a reviewer sees it."""

from datetime import datetime
from itertools import islice

import msgspec
from msgspec import Struct

from dripstone.events.schema.changes import AnyChange, ClaimRef, CourseProposal
from dripstone.events.schema.knowledge import Term
from dripstone.events.schema.turns import EpistemicStatus
from dripstone.handlers.answering.replies import SHORT_ID
from dripstone.projections.answering.answer import reply_to
from dripstone.projections.discovery.completion import entry_at
from dripstone.projections.scope.rows import Entry, entry_row
from dripstone.projections.shared.acceptance import as_if_accepted
from dripstone.projections.shared.corpus import chain_id
from dripstone.projections.shared.fold import ProposalRecord, ProposalState, Shared
from dripstone.projections.store import Store
from dripstone.replay.gate.formation import load_course
from dripstone.replay.gate.impact import impacts
from dripstone.replay.gate.run import GateReport

NAMED_TERMS = 4


class Proposal(Struct, frozen=True):
    id: str
    state: ProposalState
    kind: str
    summary: str
    change: AnyChange
    chain_ids: list[str]  # what its chains are called once it is accepted
    new_terms: list[Term]
    evidence: list[Entry]
    dissent: list[Entry]
    blocked: str | None  # why it cannot be accepted as things stand
    gate: GateReport
    gate_summary: str
    gate_seq: int
    seq: int
    proposed_at: datetime
    reviewer: str | None
    reviewed_at: datetime | None
    note: str


class ChangedAnswer(Struct, frozen=True):
    seq: int
    scope: str
    speaker: str
    text: str
    before: str
    after: str


def proposal_row(store: Store, record: ProposalRecord) -> Proposal:
    proposed, review, shared = record.proposed, record.review, store.shared
    change = proposed.change
    terms = [term for edit in change.packs if edit.additions for term in shared.load_pack(edit.additions).terms]
    report = msgspec.json.decode(shared.get_object(record.gates[-1].report), type=GateReport)
    return Proposal(
        proposed.id,
        record.state,
        str(change.__struct_config__.tag),
        _summary(shared, change, terms),
        change,
        [chain_id(chain, proposed.id) for chain in change.chains],
        terms,
        _entries(store, proposed.evidence),
        _entries(store, proposed.dissent),
        lapsed_evidence(store, record) if record.state == "pending" else None,
        report,
        report.summary,
        record.gates[-1].seq,
        proposed.seq,
        proposed.at,
        review.reviewer if review else None,
        review.at if review else None,
        review.note if review else "",
    )


def lapsed_evidence(store: Store, record: ProposalRecord) -> str | None:
    for reference in record.proposed.evidence:
        found = entry_at(store, reference)
        if found is None:
            return f"its evidence in event {reference.seq} has been erased"
        if found[1].status is not EpistemicStatus.COHERENT:
            return f"its evidence, entry {found[1].id}, is now {found[1].status}"
    return None


def changed_answers(store: Store, record: ProposalRecord, limit: int) -> list[ChangedAnswer]:
    """The recorded questions that its last gate listed, answered without and with it. Changes come first."""
    gated = record.gates[-1]
    if not msgspec.json.decode(store.shared.get_object(gated.report), type=GateReport).metrics:
        return []
    before = Shared(store.shared.get_object, [event for event in store.shared.events if event.seq < gated.seq])
    after = as_if_accepted(before, record.proposed, gated.seq)
    moved = sorted(impacts(store, before.now, after.now, gated.seq), key=lambda impact: impact.before.source == "none")
    return [
        ChangedAnswer(asked.seq, said.scope, said.speaker, said.text, reply_to(said, was), reply_to(said, new))
        for asked, said, was, new in islice(moved, limit)
    ]


def _entries(store: Store, references: tuple[ClaimRef, ...]) -> list[Entry]:
    return [entry_row(*found) for reference in references if (found := entry_at(store, reference))]


def _summary(shared: Shared, change: AnyChange, terms: list[Term]) -> str:
    parts = []
    if isinstance(change, CourseProposal):
        course = load_course(shared, change.course)
        verb = "Imports" if change.provenance == "imported" else "Ratifies"
        sizes = f"chains: {len(course.chains):,}, terms: {len(course.terms):,}, seal: {change.course[:SHORT_ID]}"
        parts.append(f'{verb} the course "{course.name}" ({sizes}).')
    if change.chains:
        more = len(change.chains) - 1
        parts.append(change.chains[0].sentence + (f" (and {more:,} more)" if more else ""))
    if change.supersedes:
        old = " ".join(shared.corpus.chains[each].chain.sentence for each in change.supersedes)
        parts.append(f"{'Replaces' if change.chains else 'Retires'}: {old}")
    for verb, names in (
        ("Adds", [term.name for term in terms]),
        ("Removes", [name for edit in change.packs for name in edit.removals]),
    ):
        if names:
            listed = ", ".join(names) if len(names) <= NAMED_TERMS else f"{len(names):,} terms"
            parts.append(f"{verb} {listed} (pack {', '.join(edit.name for edit in change.packs)}).")
    parts += [f'Reads "{" ".join(each.template)}" as {each.connective}.' for each in change.recognizers]
    parts += [f"Retires recognizer {each}." for each in change.retires]
    parts += [f"Amends {len(edit.cases) + len(edit.removals)} of the {edit.split} cases." for edit in change.cases]
    return " ".join(parts)
