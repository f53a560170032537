"""The events that accepting a proposal writes. The gate folds the same ones to see the world after the change."""

from collections.abc import Callable
from datetime import datetime
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from dripstone.events.schema.changes import CaseEdit, PackEdit
from dripstone.events.schema.knowledge import Case, Pack
from dripstone.events.schema.types import ChangeProposed, PackInstalled, ProposalReviewed, SplitStored
from dripstone.projections.shared.fold import Shared

Landing = PackInstalled | SplitStored | ProposalReviewed


def edited_pack(shared: Shared, edit: PackEdit) -> Pack:
    pack = shared.pack(edit.name) or Pack(edit.name, ())
    added = shared.load_pack(edit.additions) if edit.additions else Pack(edit.name, ())
    terms = {term.name: term for term in pack.terms if term.name not in edit.removals}
    # A bare term only makes sure that the name exists: it must not wipe a definition accepted in the meantime.
    terms.update(
        (term.name, term) for term in added.terms if term.definition or term.synonyms or term.name not in terms
    )
    return replace(
        pack,
        terms=tuple(terms.values()),
        opposites=tuple(dict.fromkeys(pack.opposites + added.opposites)),
        single_valued=tuple(dict.fromkeys(pack.single_valued + added.single_valued)),
    )


def edited_split(shared: Shared, edit: CaseEdit) -> tuple[Case, ...]:
    cases = {case.id: case for case in (*shared.cases(edit.split), *edit.cases) if case.id not in edit.removals}
    return tuple(cases.values())


def acceptance_events(
    shared: Shared, proposed: ChangeProposed, review: ProposalReviewed, put_object: Callable[[bytes], str]
) -> list[Landing]:
    """Numbered from `review.seq`. The review itself comes last, once the terms of its chains exist."""
    events: list[Landing] = []
    for pack_edit in proposed.change.packs:
        pack = edited_pack(shared, pack_edit)
        seal = put_object(msgspec.json.encode(pack))
        events.append(PackInstalled(review.seq + len(events), review.at, pack.name, pack.kind, seal, proposed.id))
    for case_edit in proposed.change.cases:
        seal = put_object(msgspec.json.encode(edited_split(shared, case_edit)))
        events.append(SplitStored(review.seq + len(events), review.at, case_edit.split, seal, proposed.id))
    return [*events, replace(review, seq=review.seq + len(events))]


def as_if_accepted(shared: Shared, proposed: ChangeProposed, seq: int) -> Shared:
    """A copy, in memory alone, in which the proposal has landed at `seq`."""
    objects: dict[str, bytes] = {}

    def put_object(content: bytes) -> str:
        objects[seal := sha256(content).hexdigest()] = content
        return seal

    review = ProposalReviewed(seq, datetime.min, proposed.id, "accepted", "")
    events = [*shared.events, proposed, *acceptance_events(shared, proposed, review, put_object)]
    return Shared(lambda seal: objects.get(seal) or shared.get_object(seal), events)
