"""Which recorded requests a change would answer differently. Only those that it can touch are answered again."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from dripstone.events.schema.turns import Answer, Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.handlers.reading import read
from dripstone.projections.answering.answer import answer
from dripstone.projections.answering.grounding import Grounds
from dripstone.projections.gaps.requests import requests_near
from dripstone.projections.remembered import StoredScope
from dripstone.projections.shared.admission import touched_terms
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store


class Impact(NamedTuple):
    seq: int
    asker: tuple[int, str]  # the scope and the speaker
    was_unanswered: bool


def impacts(store: Store, before: Knowledge, after: Knowledge) -> Iterator[Impact]:
    """`after` is a moment of `as_if_accepted`."""
    seqs = sorted({*_asked_about_terms(store, before, after), *_asked_like_articles(store, before, after)})
    heads = respelled_heads(before, after)
    for event in store.fetch(seqs):
        if isinstance(event, TurnRecorded) and isinstance(said := event.said, Said):
            was, would_be = (answer_again(store, event, knowledge, heads) for knowledge in (before, after))
            if was != would_be and (was.source, would_be.source) != ("none", "none"):
                yield Impact(event.seq, (event.scope, said.speaker), was.source == "none")


def answer_again(store: Store, event: TurnRecorded, knowledge: Knowledge, heads: set[str]) -> Grounds:
    """With this shared knowledge, and the vault of its own time. It is read again if it has one of these words."""
    said = event.said
    assert isinstance(said, Said)
    asked = said.reading.question
    if asked and heads and not heads.isdisjoint(f"{asked.subject or ''} {asked.object or ''}".split()):
        said = replace(said, reading=read(said.text, knowledge.lexicon))
    # Where the record shows that the vault had nothing for this very question, its scope need not be loaded.
    source = event.answer.grounding_source if isinstance(event.answer, Answer) else "none" if not asked else None
    had_nothing = said.reading.question == asked and source in ("none", "pack")
    return answer(said, knowledge, None if had_nothing else StoredScope(store, event.scope, event.seq), store)


def respelled_heads(before: Knowledge, after: Knowledge) -> set[str]:
    """A new spelling changes how a question is read only if the question's terms hold its head word."""
    old, new = before.lexicon, after.lexicon
    changed = () if old is new else old.canonical.items() ^ new.canonical.items()
    return {spelling.split()[-1] for spelling, _ in changed}


def _asked_about_terms(store: Store, before: Knowledge, after: Knowledge) -> Iterator[int]:
    old, new = before.lexicon, after.lexicon
    redefined = () if old is new else {name for name, _ in old.terms.items() ^ new.terms.items()}
    touched = touched_terms(after)
    chains = {t.id: t for term in touched for moment in (before, after) for _, t in moment.chains_on(term)}
    moved = (t.chain for each, t in chains.items() if _is_active(before, each) != _is_active(after, each))
    names = {*redefined, *(end for chain in moved for end in (chain.subject, chain.object))}
    terms = {spelling for term in names for lexicon in (old, new) for spelling in lexicon.spellings(term)}
    if heads := respelled_heads(before, after):
        terms |= {term for term in store.topics.terms() if not heads.isdisjoint(term.split())}
    return (asked.seq for asked in store.topics.asked_about(terms)) if terms else iter(())


def _is_active(knowledge: Knowledge, chain: str) -> bool:
    return chain in knowledge.corpus.chains and knowledge.is_active(knowledge.corpus.chains[chain])


def _asked_like_articles(store: Store, before: Knowledge, after: Knowledge) -> list[int]:
    revised = after.articles.revisions[before.revised : after.revised]
    forms = [form for each in revised for form in (before.article(each.id), each.article) if form]
    return requests_near(store, forms) if forms else []
