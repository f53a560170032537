"""Which events stand behind an id, and how much of each may be shown to an outsider."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.turns import Citation
from dripstone.events.schema.types import ChangeProposed, CorpusSeeded
from dripstone.projections.scope.rows import turn_row
from dripstone.projections.store import Store
from dripstone.replay.audit import stories
from dripstone.replay.audit.entry_story import EntryStory
from dripstone.replay.gate.proposals import proposal_row
from dripstone.replay.proofs.inclusion import Part


class Evidence(NamedTuple):
    seq: int
    why: str
    disclosed: tuple[Part, ...] = ()


def evidence_for(store: Store, wanted: str, scope: str | None) -> list[Evidence]:
    """In the log's order. An event that matters for two reasons is given once, with the first."""
    found: dict[int, Evidence] = {}
    for evidence in _gather(store, wanted, scope):
        found.setdefault(evidence.seq, evidence)
    for event in store.fetch(sorted(found)):
        if isinstance(event, ChangeProposed) and proposal_row(store, store.shared.proposals[event.id]).withheld:
            raise RefusedError(f"proposal {event.id} cannot be shown: its wording rests on a turn that was erased")
    return sorted(found.values())


def quotes_others(citations: Iterable[Citation], speaker: str) -> bool:
    return any(citation.speaker not in (None, speaker) for citation in citations)


def _gather(store: Store, wanted: str, scope: str | None) -> Iterable[Evidence]:
    """An event's story would load its whole scope, so one that is named by its seq goes without."""
    numbered = re.fullmatch(f"{stories.SEQ_PREFIX}([0-9]{{1,18}})", wanted)
    if numbered and scope is None and 0 < int(numbered[1]) <= store.position:
        return [_single(store, int(numbered[1]))]
    return _behind(store, stories.audit(store, wanted, scope))


def _single(store: Store, seq: int) -> Evidence:
    turn = turn_row(store.event(seq))
    own = turn and not quotes_others(turn.citations, turn.speaker)
    return Evidence(seq, "it was asked for", ("said", "answer") if own else ("said",))


def _behind(store: Store, story: stories.Story) -> Iterator[Evidence]:
    match story:
        case EntryStory():
            yield from (Evidence(each.seq, "the entry was stated", ("said",)) for each in story.statements)
            # Any user's turn can be the one at which an entry promotes, so its words are none of the entry's business.
            yield from (Evidence(each.seq, f"the entry was {each.reason}") for each in story.history)
        case stories.EventStory(event=event):
            yield _single(store, event.seq)
        case stories.ChainStory(lineage=None):
            seeded = (event for event in store.shared.events if isinstance(event, CorpusSeeded))
            yield from (Evidence(event.seq, "the chain came with the starter corpus") for event in seeded)
        case stories.ChainStory(lineage=stories.ProposalStory(proposal=made)) | stories.ProposalStory(proposal=made):
            yield from _lineage(store, made.id)
        case stories.ArticleStory(article=article):
            yield from (each for proposal_id in article.proposals for each in _lineage(store, proposal_id))
        case _:
            raise InputError("a proof is of an entry, chain, article, proposal, turn or event, and this is none")


def _lineage(store: Store, proposal_id: str) -> Iterator[Evidence]:
    record = store.shared.proposals[proposal_id]
    yield Evidence(record.proposed.seq, "it was proposed")
    yield from (Evidence(gate.seq, f"the gate {'passed' if gate.passed else 'rejected'} it") for gate in record.gates)
    if record.review:
        yield Evidence(record.review.seq, f"it was {record.review.decision}")
