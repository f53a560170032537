"""The sources of answers: the reviewed corpus, a scope's vault, and the packs' definitions."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from dripstone.events.schema.readings import Intent, Question
from dripstone.events.schema.turns import Citation, EpistemicStatus, GroundingSource, Said
from dripstone.handlers.answering.matching import (
    affirming,
    keys_for,
    owners_for,
    shelves_for,
    shelves_of,
)
from dripstone.handlers.rules.conflict import NO_OWNER, entailed
from dripstone.projections.answering.past_vault import vault_before
from dripstone.projections.remembered import Remembered
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.vault_index import VaultIndex
from dripstone.projections.shared.article_index import Match
from dripstone.projections.shared.corpus import TaughtChain
from dripstone.projections.shared.knowledge import Knowledge

MOST_SOURCES = 3
MOST_CONSIDERED = 24  # from one shelf, newest first: a crowded subject must not slow a turn

# "Why is my disk full?" is about the asker's disk, but what holds for disks holds for theirs.
GENERAL_INTENTS = (Intent.CAUSE, Intent.PROCEDURE)


class Grounds(NamedTuple):
    source: GroundingSource = "none"
    citations: tuple[Citation, ...] = ()
    verdict: bool | None = None  # for a yes/no question
    titles: tuple[str, ...] = ()  # of the articles, which are the first citations


class Asking(NamedTuple):
    said: Said
    question: Question  # in today's terms
    knowledge: Knowledge
    past: Remembered | None
    articles: Match


def from_corpus(asking: Asking, *, shipped: bool) -> Grounds | None:
    intent, question, knowledge = asking.said.reading.intent, asking.question, asking.knowledge
    chains = knowledge.chains_on(question.subject or question.object or "")
    if not any((taught.proposal is None) == shipped for _, taught in chains):
        return None
    if not shipped:
        chains = [(key, taught) for key, taught in chains if taught.proposal]
    if question.owner and intent not in GENERAL_INTENTS:
        return None
    if intent is not Intent.VERIFICATION:
        shelves = shelves_for(intent, question, [NO_OWNER])
        return _cite_chains(taught for shelf in shelves for key, taught in chains if shelf in shelves_of(key))
    for asked in keys_for(question, [NO_OWNER]):
        yes = _cite_chains(
            (taught for key, taught in chains if key in affirming(asked) or asked in entailed(key)),
            _verdict(question, True),
        )
        if found := yes or _cite_chains(knowledge.chains_against(asked), _verdict(question, False)):
            return found
    return None


def from_vault(asking: Asking) -> Grounds | None:
    said, question, knowledge, past, _ = asking
    if past is None:
        return None
    intent, asker, vault = said.reading.intent, said.speaker, past.state.vault
    index = vault.index if past.before is None else vault_before(vault, past.before, question, knowledge.lexicon)
    if not index.entries:
        return None
    owners = owners_for(question, asker)
    if intent is not Intent.VERIFICATION:
        shelves = (index.by_shelf.get(shelf) for shelf in shelves_for(intent, question, owners))
        entries = [entry for shelf in shelves if shelf for entry in islice(reversed(shelf.values()), MOST_CONSIDERED)]
        return _cite_entries(entries, None, knowledge, index) if entries else None
    for asked in keys_for(question, owners):
        stated = (entry for key in affirming(asked) for entry in index.by_key.get(key, ()))
        yes = [entry for entry in stated if entry.status is not EpistemicStatus.FALSIFIED]
        yes = yes or list(islice(reversed(index.by_entailed.get(asked, {}).values()), MOST_CONSIDERED))
        no = list(islice(index.rivals(asked), MOST_CONSIDERED))
        if yes and no:  # only hedging keeps these from being contested, so give no verdict
            return _cite_entries([yes[0], no[0]], None, knowledge, index)
        if yes or no:
            return _cite_entries(yes or no, _verdict(question, bool(yes)), knowledge, index)
    return None


def from_packs(asking: Asking, *, protected: bool) -> Grounds | None:
    intent, question, lexicon = asking.said.reading.intent, asking.question, asking.knowledge.lexicon
    if question.owner or intent not in (Intent.DEFINITION, Intent.COMPARISON):
        return None
    names = [question.subject] if intent is Intent.DEFINITION else [question.subject, question.object]
    citations = []
    for name in names:
        term = lexicon.terms.get(name or "")
        if term is None or not term.definition or (protected and not lexicon.is_protected(term.name)):
            return None
        label = term.label or term.name[0].upper() + term.name[1:]
        text = f"{label}: {term.definition.rstrip('.')}."
        citations.append(Citation("term", f"{lexicon.pack_of[term.name].name}:{term.name}", text))
    return Grounds("pack", tuple(citations))


def _verdict(question: Question, holds: bool) -> bool | None:
    return None if question.negated else holds  # "yes" to "Isn't it full?" could mean either


def _cite_chain(taught: TaughtChain) -> Citation:
    return Citation("chain", taught.id, taught.chain.sentence)


def _cite_chains(chains: Iterable[TaughtChain], verdict: bool | None = None) -> Grounds | None:
    citations = tuple(dict.fromkeys(map(_cite_chain, chains)))[:MOST_SOURCES]
    return Grounds("corpus", citations, verdict) if citations else None


def _cite_entries(entries: list[EntryState], verdict: bool | None, knowledge: Knowledge, index: VaultIndex) -> Grounds:
    citations = []
    for entry in sorted(entries, key=lambda entry: entry.status is not EpistemicStatus.COHERENT)[:MOST_SOURCES]:
        citations.append(entry.cite())
        if entry.status is EpistemicStatus.CONTESTED:
            key = index.key(entry)
            citations += map(_cite_chain, knowledge.chains_against(key)[:1])
            citations += (rival.cite() for rival in islice((r for r in index.rivals(key) if r.firm), 1))
    return Grounds("vault", tuple(dict.fromkeys(citations)), verdict)
