"""Proposing an answer, as chains or as an article, and taking one out of use."""

from collections.abc import Iterable, Sequence

from dripstone.events.errors import InputError
from dripstone.events.schema.changes import ArticleProposal, CaseEdit, PackEdit, TeachingChainProposal
from dripstone.events.schema.knowledge import Chain, Pack, Provenance
from dripstone.handlers.rules.conflict import canonical, key_of
from dripstone.handlers.teaching.chains import chains_in, missing_terms, normalised
from dripstone.projections import lookup
from dripstone.projections.scope.rows import Turn
from dripstone.projections.shared.rows import CorpusChain, chain_rows
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.knowledge.articles import Asked, as_list, new_article, recorded_turn, with_gap
from dripstone.services.knowledge.proposing import Draft, submit_draft
from dripstone.services.knowledge.vocabulary import LOCAL_PACK, pack_edit
from dripstone.session import Session


def corpus(store: Store, *, active_only: bool = True) -> list[CorpusChain]:
    return [chain for chain in chain_rows(store.shared) if chain.active or not active_only]


def teach(
    session: Session,
    text: str | Chain = "",
    *,
    sentence: str | Chain = "",
    questions: Iterable[Asked] = (),
    not_for: Iterable[Asked] = (),
    title: str | None = None,
    gap: str | None = None,
    without: Iterable[Asked] = (),
    lead: Turn | int | None = None,
    supersedes: Iterable[str] = (),
    cases: Iterable[CaseEdit] = (),
    author: str = "",
) -> Proposal:
    """Propose an answer. With questions, a title or a gap, or in place of an article, it is an article.

    Otherwise it is read as chains, and a `Chain` names the parts outright. A `gap` gives its most typical questions,
    less those in `without` and `not_for`. `lead` is the recorded reply that the text was drafted from.
    `sentence` is another name for `text`.
    """
    text = text or sentence
    questions, not_for, without = map(as_list, (questions, not_for, without))
    supersedes, cases = listed(supersedes), tuple(cases)
    if without and gap is None:
        raise InputError("`without` leaves out questions of a `gap`, and none is given")
    wants_article = bool(questions or not_for) or any(given is not None for given in (title, gap, lead))

    def draft(store: Store) -> Draft:
        old, known = taught_ids(store, supersedes), store.shared.articles
        replaced = [known.last_form(each) for each in old if each in known.latest]
        if isinstance(text, Chain) and wants_article:
            raise InputError("give either a chain's parts or an article's questions, not both")
        if not isinstance(text, Chain) and (wants_article or replaced):
            wanted, lineage = with_gap(store, gap, questions, [*not_for, *without])
            article = new_article(store, text, title, wanted, not_for, replaced)
            lineage["source_turn"] = None if lead is None else recorded_turn(store, lead).seq
            return Draft(ArticleProposal(supersedes=old, cases=cases, articles=(article,)), lineage)
        lexicon = store.shared.now.lexicon
        chains = [normalised(text, lexicon)] if isinstance(text, Chain) else chains_in(text, lexicon)
        new, reworded = fresh_chains(store, chains, old)
        if not new:
            raise InputError("that is already taught, in those very words")
        return Draft(chain_change(store, new, "authored", (*old, *reworded), cases))

    return submit_draft(session, draft, author)


def retire(session: Session, chain_id: str, *, cases: Iterable[CaseEdit] = (), author: str = "") -> Proposal:
    """Propose to take a chain or an article out of use. It stays in the corpus, for audit."""
    edits = tuple(cases)

    def draft(store: Store) -> Draft:
        old = taught_ids(store, [chain_id])
        kind = TeachingChainProposal if old[0] in store.shared.corpus.chains else ArticleProposal
        return Draft(kind(supersedes=old, cases=edits))

    return submit_draft(session, draft, author)


def chain_change(
    store: Store,
    chains: Sequence[Chain],
    provenance: Provenance,
    supersedes: tuple[str, ...] = (),
    cases: Iterable[CaseEdit] = (),
) -> TeachingChainProposal:
    """With the terms that the chains lack."""
    terms = missing_terms(chains, store.shared.now.lexicon)
    packs: tuple[PackEdit, ...] = (pack_edit(store, Pack(LOCAL_PACK, tuple(terms))),) if terms else ()
    return TeachingChainProposal(tuple(chains), provenance, supersedes, packs, cases=tuple(cases))


def fresh_chains(
    store: Store, chains: Iterable[Chain], superseded: Sequence[str] = ()
) -> tuple[list[Chain], list[str]]:
    """Those that are not taught in the same words, and the ids of the active chains that they reword."""
    now, fresh, reworded = store.shared.now, [], []
    for key, chain in {canonical(key_of(chain), now.lexicon): chain for chain in chains}.items():
        twins = [taught for known, taught in now.chains_on(key.subject) if known == key and taught.id not in superseded]
        if not any(twin.chain.sentence == chain.sentence for twin in twins):
            fresh.append(chain)
            reworded += [twin.id for twin in twins]
    return fresh, reworded


def listed(ids: Iterable[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else list(ids)


def taught_ids(store: Store, prefixes: Iterable[str]) -> tuple[str, ...]:
    """Of chains and articles."""
    known = [*store.shared.corpus.chains, *store.shared.articles.latest]
    return tuple(dict.fromkeys(lookup.one_of(prefix, known, "chain or article") for prefix in prefixes))
