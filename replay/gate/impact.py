"""Which recorded questions a change would answer differently. Only those that it can touch are answered again."""

from collections.abc import Iterator
from typing import NamedTuple

from dripstone.events.schema.readings import Intent, Question
from dripstone.handlers.reading import read
from dripstone.projections.answering.grounding import Grounds, ground
from dripstone.projections.gaps.topics import Asked
from dripstone.projections.scope.rows import turn_row
from dripstone.projections.scope.vault_index import VaultIndex
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store
from dripstone.replay.gate.reanswer import reground


class Impact(NamedTuple):
    asked: Asked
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
    reread = [asked.seq for asked in touched if asked.question.subject in reworded or asked.question.object in reworded]
    texts = {turn.seq: turn.text for turn in map(turn_row, store.fetch(reread)) if turn}
    answerers = _Answerer(store, before), _Answerer(store, after)
    for asked in touched:
        was, would_be = (answerer.answer(asked, texts.get(asked.seq)) for answerer in answerers)
        if was != would_be:
            yield Impact(asked, was, would_be)


class _Answerer:
    def __init__(self, store: Store, knowledge: Knowledge) -> None:
        self._store = store
        self._knowledge = knowledge
        self._no_vault = VaultIndex([], knowledge.lexicon)
        self._answers: dict[tuple[Intent, Question], Grounds] = {}

    def answer(self, asked: Asked, text: str | None) -> Grounds:
        intent: Intent = asked.intent
        question: Question | None = asked.question
        if text is not None:
            reading = read(text, self._knowledge.lexicon)
            intent, question = reading.intent, reading.question
        # The record shows that the vault had nothing for this very question, which saves loading its scope.
        if question == asked.question and asked.source in ("none", "pack"):
            key = intent, asked.question
            if key not in self._answers:
                self._answers[key] = ground(intent, asked.question, "", self._knowledge, lambda: self._no_vault)
            return self._answers[key]
        return reground(self._store, asked.seq, asked.scope, asked.speaker, intent, question, self._knowledge)
