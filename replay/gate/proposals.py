"""A proposal as a reviewer sees it."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.schema.changes import AnyChange, ClaimRef
from dripstone.events.schema.knowledge import Term
from dripstone.events.schema.types import ChangeProposed
from dripstone.projections.discovery.completion import entry_at
from dripstone.projections.scope.rows import Entry, Turn, entry_row, turn_row
from dripstone.projections.shared.acceptance import additions_of
from dripstone.projections.shared.articles import article_id
from dripstone.projections.shared.corpus import chain_id
from dripstone.projections.shared.fold import ProposalRecord, ProposalState
from dripstone.projections.shared.lineage import turns_behind
from dripstone.projections.shared.phrasings import resolved, titled
from dripstone.projections.store import Store
from dripstone.replay.gate import standing
from dripstone.replay.gate.report import GateReport, stored_report
from dripstone.replay.gate.summaries import summary_of

WITHHELD = "Its wording is withheld: it rested on a turn that was erased."


class Proposal(Struct, frozen=True):
    id: str
    state: ProposalState
    kind: str
    summary: str
    change: AnyChange
    chain_ids: list[str]  # what its chains are called once it is accepted
    article_ids: list[str]  # likewise, followed by those of the articles that it edits
    new_terms: list[Term]
    evidence: list[Entry]
    dissent: list[Entry]
    gate: GateReport
    gate_summary: str
    gate_seq: int
    seq: int
    proposed_at: datetime
    author: str
    gap: str | None
    title_from: Turn | None  # whose words its article's title is
    reviewer: str | None  # None while it waits, and where the gate rejected it
    reviewed_at: datetime | None
    note: str
    withheld: bool  # its wording is not shown, since it came from a turn that was erased
    # These concern only a proposal that waits.
    blocked: str | None = None  # why it cannot be accepted as things stand
    outdated: bool = False  # other changes have landed since its gate ran
    rivals: list[str] = []  # waiting proposals that cannot land together with it
    warnings: list[str] = []


def proposal_row(store: Store, record: ProposalRecord) -> Proposal:
    proposed, review, shared = record.proposed, record.review, store.shared
    waiting, withheld = record.state == "pending", is_withheld(store, record)
    change = type(proposed.change)() if withheld else titled(store, proposed).change
    report = stored_report(shared, record.gates[-1])
    if withheld:
        report = replace(report, reasons=[WITHHELD] * bool(report.reasons), cases=[])
    applied_to = shared.now if waiting else shared.at(record.gates[-1].seq)
    titles_from = (turn_row(store.event(each.title_from)) for each in change.articles if each.title_from)
    row = Proposal(
        id=proposed.id,
        state=record.state,
        kind=str(change.__struct_config__.tag),
        summary=WITHHELD if withheld else summary_of(shared, change, applied_to.lexicon),
        change=change,
        chain_ids=[chain_id(chain, proposed.id) for chain in change.chains],
        article_ids=[article_id(proposed.id, place) for place in range(len(change.articles))]
        + [edit.id for edit in change.article_edits],
        new_terms=[term for edit in change.packs for term in additions_of(shared, edit).terms],
        evidence=_entries(store, proposed.evidence),
        dissent=_entries(store, standing.dissent(store, proposed) if waiting else proposed.dissent),
        gate=report,
        gate_summary=report.summary,
        gate_seq=record.gates[-1].seq,
        seq=proposed.seq,
        proposed_at=proposed.at,
        author=proposed.author,
        gap=proposed.gap,
        title_from=next(titles_from, None),
        reviewer=review.reviewer if review else None,
        reviewed_at=review.at if review else None,
        note=review.note if review else "",
        withheld=withheld,
    )
    if not waiting:
        return row
    return replace(
        row,
        blocked=standing.lapsed_evidence(store, proposed) or standing.doomed(store, record),
        outdated=standing.is_outdated(shared, record),
        rivals=standing.rivals(shared, record),
        warnings=[] if withheld else standing.warnings(store, record),
    )


def is_withheld(store: Store, record: ProposalRecord) -> bool:
    """Whether it never landed, and may repeat the words of a turn that has been erased."""
    if record.state == "accepted" or not store.last_erasure:
        return False
    return any(resolved(store, seq) is None for seq in _repeated_turns(record.proposed))


def _repeated_turns(proposed: ChangeProposed) -> list[int]:
    """A title is left out, as a proposal only refers to that."""
    return [seq for seq, use in turns_behind(proposed).items() if use in ("source", "evidence")]


def _entries(store: Store, references: Iterable[ClaimRef]) -> list[Entry]:
    return [entry_row(*found) for reference in dict.fromkeys(references) if (found := entry_at(store, reference))]
