"""Which recorded questions a change would answer differently. Only those that it can touch are answered again."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.handlers.reading import read
from dripstone.projections.answering.answer import answer
from dripstone.projections.answering.grounding import Grounds
from dripstone.projections.gaps.topics import Asked
from dripstone.projections.remembered import StoredScope
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store


class Impact(NamedTuple):
    asked: Asked
    said: Said
    before: Grounds
    after: Grounds


def impacts(store: Store, before: Knowledge, after: Knowledge, until: int) -> Iterator[Impact]:
    old, new = before.lexicon, after.lexicon
    redefined = {name for name in old.terms.keys() | new.terms.keys() if old.terms.get(name) != new.terms.get(name)}
    respelled = [spelling.split() for spelling, _ in old.canonical.items() ^ new.canonical.items()]
    moved = {taught.id for taught in before.active_chains()} ^ {taught.id for taught in after.active_chains()}
    ends = {
        end
        for each in moved
        for end in (after.corpus.chains[each].chain.subject, after.corpus.chains[each].chain.object)
    }
    terms = {spelling for term in ends | redefined for lexicon in (old, new) for spelling in lexicon.spellings(term)}
    # A new spelling changes how a question is read only if the question's terms hold its head word.
    heads = {words[-1] for words in respelled}
    reworded = {term for term in store.topics.terms() if not heads.isdisjoint(term.split())} if heads else set()

    touched = sorted((a for a in store.topics.asked_about(terms | reworded) if a.seq <= until), key=lambda a: a.seq)
    for asked, event in zip(touched, store.fetch([asked.seq for asked in touched]), strict=True):
        if isinstance(event, TurnRecorded) and isinstance(said := event.said, Said):
            reread = asked.question.subject in reworded or asked.question.object in reworded
            was, would_be = (_answer_again(store, asked, said, knowledge, reread) for knowledge in (before, after))
            if was != would_be:
                yield Impact(asked, said, was, would_be)


def _answer_again(store: Store, asked: Asked, said: Said, knowledge: Knowledge, reread: bool) -> Grounds:
    if reread:
        said = replace(said, reading=read(said.text, knowledge.lexicon))
    # The record shows that the vault had nothing for this very question, which saves loading its scope.
    had_nothing = said.reading.question == asked.question and asked.source in ("none", "pack")
    return answer(said, knowledge, None if had_nothing else StoredScope(store, asked.scope, asked.seq))
