"""Proposing chains. Each use case here ends in `submit`, and none accepts anything."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError
from dripstone.events.schema.changes import AnyChange, CaseEdit, PackEdit, TeachingChainProposal
from dripstone.events.schema.knowledge import Chain, Pack, Provenance, Term
from dripstone.handlers.rules.conflict import canonical, key_of
from dripstone.handlers.rules.discovery import ProposedChain
from dripstone.handlers.teaching.chains import chains_in, missing_terms, normalised
from dripstone.projections import lookup
from dripstone.projections.discovery.completion import complete
from dripstone.projections.scope.fold import Raised
from dripstone.projections.shared.rows import CorpusChain, chain_rows
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.checks import checked_path
from dripstone.services.reviewing import Draft, submit, submit_change
from dripstone.services.vocabulary import LOCAL_PACK, pack_edit, propose_terms
from dripstone.session import Session


class Readiness(Struct, frozen=True):
    """What came of one candidate: a proposal, or what it lacks."""

    candidate_id: str
    proposed_chain: ProposedChain
    proposal: Proposal | None
    lacks: str | None


def corpus(store: Store, *, active_only: bool = True) -> list[CorpusChain]:
    return [chain for chain in chain_rows(store.shared) if chain.active or not active_only]


def teach(
    session: Session, sentence: str | Chain, *, supersedes: Iterable[str] = (), cases: Iterable[CaseEdit] = ()
) -> Proposal:
    """Propose what an operator writes, with the terms that it lacks. A `Chain` names the parts outright."""
    supersedes, cases = listed(supersedes), tuple(cases)

    def change(store: Store) -> AnyChange:
        lexicon = store.shared.now.lexicon
        chains = [normalised(sentence, lexicon)] if isinstance(sentence, Chain) else chains_in(sentence, lexicon)
        old = chain_ids(store, supersedes)
        if not (new := untaught(store, chains, old)):
            raise InputError("that is already taught")
        return _chain_change(store, new, "authored", old, cases)

    return submit_change(session, change)


def retire(session: Session, chain_id: str, *, cases: Iterable[CaseEdit] = ()) -> Proposal:
    """Propose to take a chain out of use. It stays in the corpus, for audit."""
    edits = tuple(cases)
    return submit_change(
        session, lambda store: _chain_change(store, [], "authored", chain_ids(store, [chain_id]), edits)
    )


def import_corpus(session: Session, path: str | os.PathLike[str]) -> Proposal | None:
    """Propose the chains of a JSONL file. None if all of them are taught already."""
    from dripstone.importers.records import read_records

    given = read_records(checked_path(path), Chain)

    def draft(store: Store) -> Draft | None:
        chains = []
        for number, chain in enumerate(given, 1):
            try:
                chains.append(normalised(chain, store.shared.now.lexicon))
            except InputError as error:
                raise InputError(f"{path}, chain {number}: {error}") from None
        new = untaught(store, chains)
        return Draft(_chain_change(store, new, "imported")) if new else None

    return submit(session, draft)


def export_corpus(store: Store) -> bytes:
    """The active chains as JSONL, which `import_corpus` reads."""
    return msgspec.json.Encoder().encode_lines(taught.chain for taught in store.shared.now.active_chains())


def propose(session: Session, candidate_id: str) -> Readiness:
    """Complete a candidate from COHERENT entries in any scope, and propose it."""
    with session.aside() as store:
        _, raised = lookup.only(list(lookup.candidates_by(store, candidate_id)), "candidate", candidate_id)
    return _propose_candidate(session, raised, again=True)


def propose_all(session: Session) -> list[Readiness]:
    """Try each distinct candidate once. What a reviewer or the gate has turned down is not proposed again."""
    distinct: dict[ProposedChain, Raised] = {}
    with session.aside() as store:
        for _, raised in lookup.all_candidates(store):
            chain = raised.candidate.proposed_chain
            if chain not in distinct or not distinct[chain].candidate.boundary_clean:
                distinct[chain] = raised
    return [_propose_candidate(session, raised, again=False) for raised in distinct.values()]


def _propose_candidate(session: Session, raised: Raised, again: bool) -> Readiness:
    candidate, lacks = raised.candidate, None

    def draft(store: Store) -> Draft | None:
        nonlocal lacks
        lacks, chain, term, evidence, dissent = complete(store, candidate)
        lineage: dict[str, Any] = {"source_turn": raised.asked, "trigger": candidate.trigger}
        if not (lacks or again):
            lacks = _turned_down(store, chain, term)
        if chain and not lacks:
            if any(map(store.shared.now.lexicon.is_protected, (chain.subject, chain.object))):
                lacks = "its answer is a term of a protected pack, which no proposal may touch"
            elif not untaught(store, [chain]):
                lacks = "its answer is already taught"
            else:
                lineage |= {"evidence": evidence, "dissent": dissent}
                return Draft(_chain_change(store, [chain], "discovery_promoted"), lineage)
        return Draft(propose_terms(store, Pack(LOCAL_PACK, (term,))), lineage) if term and not lacks else None

    proposal = submit(session, draft)
    return Readiness(candidate.candidate_id, candidate.proposed_chain, proposal, lacks)


def _chain_change(
    store: Store,
    chains: Sequence[Chain],
    provenance: Provenance,
    supersedes: tuple[str, ...] = (),
    cases: Iterable[CaseEdit] = (),
) -> TeachingChainProposal:
    terms = missing_terms(chains, store.shared.now.lexicon)
    packs: tuple[PackEdit, ...] = (pack_edit(store, Pack(LOCAL_PACK, tuple(terms))),) if terms else ()
    return TeachingChainProposal(tuple(chains), provenance, supersedes, packs, cases=tuple(cases))


def listed(ids: Iterable[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else list(ids)


def untaught(store: Store, chains: Iterable[Chain], superseded: Sequence[str] = ()) -> list[Chain]:
    now = store.shared.now
    distinct = {canonical(key_of(chain), now.lexicon): chain for chain in chains}
    return [
        chain
        for key, chain in distinct.items()
        if not any(key == known and taught.id not in superseded for known, taught in now.chains_on(key.subject))
    ]


def chain_ids(store: Store, prefixes: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lookup.one_of(prefix, store.shared.corpus.chains, "chain") for prefix in prefixes))


def _turned_down(store: Store, chain: Chain | None, term: Term | None) -> str | None:
    shared = store.shared
    for proposal_id, record in shared.proposals.items():
        change = record.proposed.change
        if record.state != "pending" and record.proposed.trigger:
            added = (each for edit in change.packs if edit.additions for each in shared.load_pack(edit.additions).terms)
            if chain in change.chains or (term and term in added):
                return f"it was {record.state} as proposal {proposal_id}; name the candidate to propose it again"
    return None
