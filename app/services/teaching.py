"""The calls of `Runtime` that propose chains. Each ends in `_submit`, and none accepts anything."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError
from dripstone.events.schema.changes import CaseEdit, PackEdit, TeachingChainProposal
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
from dripstone.services.reviewing import Reviewing
from dripstone.services.vocabulary import LOCAL_PACK, pack_edit, propose_terms


class Readiness(Struct, frozen=True):
    """What came of one candidate: a proposal, or what it lacks."""

    candidate_id: str
    proposed_chain: ProposedChain
    proposal: Proposal | None
    lacks: str | None


class Teaching(Reviewing):
    def corpus(self, *, active_only: bool = True) -> list[CorpusChain]:
        with self._reading() as store:
            return [chain for chain in chain_rows(store.shared) if chain.active or not active_only]

    def teach(
        self, sentence: str | Chain, *, supersedes: Iterable[str] = (), cases: Iterable[CaseEdit] = ()
    ) -> Proposal:
        """Propose what an operator writes, with the terms that it lacks. A `Chain` names the parts outright."""
        with self._writing() as store:
            lexicon = store.shared.now.lexicon
            chains = [normalised(sentence, lexicon)] if isinstance(sentence, Chain) else chains_in(sentence, lexicon)
            old = chain_ids(store, supersedes)
            if not (new := untaught(store, chains, old)):
                raise InputError("that is already taught; `dripstone corpus list` shows the chain")
            return self._propose_chains(store, new, "authored", old, cases)

    def retire(self, chain_id: str, *, cases: Iterable[CaseEdit] = ()) -> Proposal:
        """Propose to take a chain out of use. It stays in the corpus, for audit."""
        with self._writing() as store:
            return self._propose_chains(store, [], "authored", chain_ids(store, [chain_id]), cases)

    def import_corpus(self, path: str | os.PathLike[str]) -> Proposal | None:
        """Propose the chains of a JSONL file. None if all of them are taught already."""
        from dripstone.importers.records import read_records

        given = read_records(Path(path), Chain)
        with self._writing() as store:
            chains = []
            for number, chain in enumerate(given, 1):
                try:
                    chains.append(normalised(chain, store.shared.now.lexicon))
                except InputError as error:
                    raise InputError(f"{path}, chain {number}: {error}") from None
            new = untaught(store, chains)
            return self._propose_chains(store, new, "imported") if new else None

    def export_corpus(self) -> bytes:
        """The active chains as JSONL, which `import_corpus` reads."""
        with self._reading() as store:
            return msgspec.json.Encoder().encode_lines(taught.chain for taught in store.shared.now.active_chains())

    def propose(self, candidate_id: str) -> Readiness:
        """Complete a candidate from COHERENT entries in any scope, and propose it."""
        with self._reading() as store:
            _, raised = lookup.only(
                list(lookup.candidates_by(store, candidate_id)), "candidate", candidate_id, "candidates"
            )
        return self._propose_candidate(raised, again=True)

    def propose_all(self) -> list[Readiness]:
        """Try each distinct candidate once. What a reviewer or the gate has turned down is not proposed again."""
        distinct: dict[ProposedChain, Raised] = {}
        with self._reading() as store:
            for _, raised in lookup.all_candidates(store):
                chain = raised.candidate.proposed_chain
                if chain not in distinct or not distinct[chain].candidate.boundary_clean:
                    distinct[chain] = raised
        return [self._propose_candidate(raised, again=False) for raised in distinct.values()]

    def _propose_candidate(self, raised: Raised, again: bool) -> Readiness:
        candidate, proposal = raised.candidate, None
        with self._writing() as store:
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
                    proposal = self._propose_chains(store, [chain], "discovery_promoted", **lineage)
            elif term and not lacks:
                proposal = self._submit(store, propose_terms(store, Pack(LOCAL_PACK, (term,))), **lineage)
        return Readiness(candidate.candidate_id, candidate.proposed_chain, proposal, lacks)

    def _propose_chains(
        self,
        store: Store,
        chains: Sequence[Chain],
        provenance: Provenance,
        supersedes: tuple[str, ...] = (),
        cases: Iterable[CaseEdit] = (),
        **lineage: Any,
    ) -> Proposal:
        terms = missing_terms(chains, store.shared.now.lexicon)
        packs: tuple[PackEdit, ...] = (pack_edit(store, Pack(LOCAL_PACK, tuple(terms))),) if terms else ()
        change = TeachingChainProposal(tuple(chains), provenance, supersedes, packs, cases=tuple(cases))
        return self._submit(store, change, **lineage)


def untaught(store: Store, chains: Iterable[Chain], superseded: Sequence[str] = ()) -> list[Chain]:
    now = store.shared.now
    distinct = {canonical(key_of(chain), now.lexicon): chain for chain in chains}
    return [
        chain
        for key, chain in distinct.items()
        if not any(key == known and taught.id not in superseded for known, taught in now.chains_on(key.subject))
    ]


def chain_ids(store: Store, prefixes: Iterable[str]) -> tuple[str, ...]:
    known = store.shared.corpus.chains
    wanted = [prefixes] if isinstance(prefixes, str) else prefixes
    return tuple(dict.fromkeys(lookup.only(lookup.starting(p, known), "chain", p, "corpus list") for p in wanted))


def _turned_down(store: Store, chain: Chain | None, term: Term | None) -> str | None:
    shared = store.shared
    for proposal_id, record in shared.proposals.items():
        change = record.proposed.change
        if record.state != "pending" and record.proposed.trigger:
            added = (each for edit in change.packs if edit.additions for each in shared.load_pack(edit.additions).terms)
            if chain in change.chains or (term and term in added):
                return f"it was {record.state} as proposal {proposal_id}; name the candidate to propose it again"
    return None
