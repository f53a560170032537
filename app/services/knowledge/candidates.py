"""Turning discovery candidates into proposals, from what has settled in people's vaults."""

from typing import Any

from msgspec import Struct

from dripstone.events.schema.knowledge import Chain, Pack, Term
from dripstone.handlers.rules.conflict import key_of
from dripstone.handlers.rules.discovery import DiscoveryCandidate, ProposedChain
from dripstone.projections import lookup
from dripstone.projections.discovery.completion import complete, is_answered
from dripstone.projections.scope.fold import Raised
from dripstone.projections.shared.acceptance import additions_of
from dripstone.projections.shared.fold import Shared
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.knowledge.proposing import Draft, submit
from dripstone.services.knowledge.teaching import chain_change, fresh_chains
from dripstone.services.knowledge.vocabulary import LOCAL_PACK, propose_terms
from dripstone.session import Session

# What was once proposed from a candidate and then decided, with the words that say how.
_Decided = dict[object, str]


class Readiness(Struct, frozen=True):
    """What came of one candidate: a proposal, or what it lacks."""

    candidate_id: str
    proposed_chain: ProposedChain
    proposal: Proposal | None
    lacks: str | None


def candidates(store: Store, *, scope: str | None = None) -> list[DiscoveryCandidate]:
    return [raised.candidate for _, raised in lookup.all_candidates(store, scope)]


def waiting_candidates(store: Store, *, scope: str | None = None) -> list[DiscoveryCandidate]:
    """Those that no chain, article or term has answered since."""
    return [raised.candidate for _, raised in lookup.all_candidates(store, scope) if not is_answered(store, raised)]


def propose(session: Session, candidate_id: str, *, author: str = "") -> Readiness:
    """Complete a candidate from COHERENT entries in any scope, and propose it."""
    with session.aside() as store:
        _, raised = lookup.only(list(lookup.candidates_by(store, candidate_id)), "candidate", candidate_id)
    return _propose(session, raised, {}, author)


def propose_all(session: Session, *, author: str = "") -> list[Readiness]:
    """Try each distinct waiting candidate once. What a reviewer or the gate has turned down is not proposed again."""
    distinct: dict[ProposedChain, Raised] = {}
    with session.aside() as store:
        for _, raised in lookup.all_candidates(store):
            chain = raised.candidate.proposed_chain
            is_better = chain not in distinct or not distinct[chain].candidate.boundary_clean
            if is_better and not is_answered(store, raised):
                distinct[chain] = raised
        decided = _decided(store.shared)
    return [_propose(session, raised, decided, author) for raised in distinct.values()]


def _propose(session: Session, raised: Raised, decided: _Decided, author: str) -> Readiness:
    candidate, lacks = raised.candidate, None

    def draft(store: Store) -> Draft | None:
        nonlocal lacks
        lacks, chain, term, evidence, dissent = complete(store, raised)
        lineage: dict[str, Any] = {"source_turn": raised.asked, "trigger": candidate.trigger}
        lacks = lacks or decided.get(_identity(chain or term)) or (_unfit(store, chain) if chain else None)
        if lacks:
            return None
        if term:
            return Draft(propose_terms(store, Pack(LOCAL_PACK, (term,))), lineage)
        assert chain is not None
        change = chain_change(store, [chain], "discovery_promoted")
        return Draft(change, lineage | {"evidence": evidence, "dissent": dissent})

    proposal = submit(session, draft, author)
    return Readiness(candidate.candidate_id, candidate.proposed_chain, proposal, lacks)


def _unfit(store: Store, chain: Chain) -> str | None:
    if any(map(store.shared.now.lexicon.is_protected, (chain.subject, chain.object))):
        return "its answer is a term of a protected pack, which no proposal may touch"
    return None if fresh_chains(store, [chain]) == ([chain], []) else "its answer is already taught"


def _decided(shared: Shared) -> _Decided:
    found: _Decided = {}
    for proposal_id, record in shared.proposals.items():
        if record.state != "pending" and record.proposed.trigger:
            change = record.proposed.change
            terms = [term for edit in change.packs for term in additions_of(shared, edit).terms]
            how = f"it was {record.state} as proposal {proposal_id}; name the candidate to propose it again"
            found |= dict.fromkeys([*map(_identity, change.chains)] or terms, how)
    return found


def _identity(taught: Chain | Term | None) -> object:
    """A chain is the same in any wording."""
    return key_of(taught) if isinstance(taught, Chain) else taught
