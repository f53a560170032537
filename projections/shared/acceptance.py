"""The events that accepting a proposal writes. The gate folds the same ones to see the world after the change."""

from collections.abc import Callable, Iterable
from datetime import datetime

import msgspec
from msgspec.structs import replace

from dripstone.events.schema.changes import CaseEdit, PackEdit
from dripstone.events.schema.knowledge import Case, Pack
from dripstone.events.schema.types import ChangeProposed, PackInstalled, ProposalReviewed, SplitStored, TermsAdded
from dripstone.events.storage.objects import seal_of
from dripstone.handlers.teaching.terms import Fit, fit_terms
from dripstone.projections.shared.fold import Shared

Landing = PackInstalled | TermsAdded | SplitStored | ProposalReviewed


def additions_of(shared: Shared, edit: PackEdit) -> Pack:
    return shared.load_pack(edit.additions) if edit.additions else Pack(edit.name, ())


def fitted(shared: Shared, edit: PackEdit, proposed_at: int) -> Fit:
    """What an edit that was proposed at this seq would do to its pack's terms now."""
    pack = shared.pack(edit.name) or Pack(edit.name, ())
    return fit_terms(additions_of(shared, edit), pack, shared.at(proposed_at).lexicon, shared.now.lexicon)


def edited_split(shared: Shared, *edits: CaseEdit) -> tuple[Case, ...]:
    """The edits are all of one split."""
    cases = {case.id: case for case in shared.cases(edits[0].split)}
    for edit in edits:
        cases.update((case.id, case) for case in edit.cases)
        for gone in edit.removals:
            cases.pop(gone, None)
    return tuple(cases.values())


def acceptance_events(
    shared: Shared,
    proposed: ChangeProposed,
    review: ProposalReviewed,
    put_object: Callable[[bytes], str],
    outgrown: Iterable[CaseEdit] = (),
) -> list[Landing]:
    """Numbered from `review.seq`. The review itself comes last, once the terms of its chains exist.

    `outgrown` removes the shipped cases that the gate found the change to overrule.
    """
    events: list[Landing] = []
    for pack_edit in proposed.change.packs:
        if event := _pack_event(shared, pack_edit, proposed, review.at, put_object):
            events.append(event)
    case_edits = [*outgrown, *proposed.change.cases]
    for split in dict.fromkeys(edit.split for edit in case_edits):
        cases = edited_split(shared, *(edit for edit in case_edits if edit.split == split))
        events.append(SplitStored(0, review.at, split, put_object(msgspec.json.encode(cases)), proposed.id))
    events.append(review)
    return [replace(event, seq=seq) for seq, event in enumerate(events, review.seq)]


def as_if_accepted(shared: Shared, proposed: ChangeProposed, seq: int) -> Shared:
    """A copy, in memory alone, in which the proposal has landed at `seq`."""
    objects: dict[str, bytes] = {}

    def put_object(content: bytes) -> str:
        objects[seal := seal_of(content)] = content
        return seal

    review = ProposalReviewed(seq, datetime.min, proposed.id, "accepted", "")
    trial = shared.fork(objects)
    trial.apply(proposed)
    for event in acceptance_events(shared, proposed, review, put_object):
        trial.apply(event)
    return trial


def _pack_event(
    shared: Shared, edit: PackEdit, proposed: ChangeProposed, at: datetime, put_object: Callable[[bytes], str]
) -> PackInstalled | TermsAdded | None:
    added = additions_of(shared, edit)
    pack = shared.pack(edit.name) or Pack(edit.name, (), background=added.background)
    terms = tuple(change.new for change in fitted(shared, edit, proposed.seq).changes)
    ruled = replace(
        pack,
        opposites=tuple(dict.fromkeys(pack.opposites + added.opposites)),
        single_valued=tuple(dict.fromkeys(pack.single_valued + added.single_valued)),
    )
    if ruled == pack and not edit.removals:
        if not terms:
            return None
        known = shared.now.lexicon.canonical
        all_new = not any(word in known for term in terms for word in (term.name, *term.synonyms))
        if all_new and edit.name in shared.packs and not pack.background:
            return TermsAdded(0, at, edit.name, proposed.id, terms)
    kept = {term.name: term for term in (*pack.terms, *terms) if term.name not in edit.removals}
    seal = put_object(msgspec.json.encode(replace(ruled, terms=tuple(kept.values()))))
    return PackInstalled(0, at, pack.name, pack.kind, seal, proposed.id)
