"""The subjects of parsed questions and claims, across scopes: which no pack knows, and what was stated of one."""

from collections import defaultdict
from collections.abc import Iterator

from dripstone.events.schema.readings import SELF, Intent, Question
from dripstone.handlers.answering.matching import keys_for, shelves_for, shelves_of
from dripstone.handlers.rules.conflict import NO_OWNER, ClaimKey
from dripstone.handlers.rules.connectives import UNREAD
from dripstone.projections.gaps.topics import Asked, Topics
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store


def unknown_subjects(topics: Topics, knowledge: Knowledge, min_askers: int) -> list[str]:
    """What people asked about in vain and no pack knows, the most widely asked first."""
    askers: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
    for term in topics.terms():
        if term != SELF and term not in knowledge.lexicon.canonical:
            for asked in filter(_wants_a_term, topics.get(term).asked):
                askers[term].add((asked.scope, asked.speaker))
    return sorted((term for term in askers if len(askers[term]) >= min_askers), key=lambda term: -len(askers[term]))


def _wants_a_term(asked: Asked) -> bool:
    """A question about the asker's own life does not, nor one of which only the subject could be read."""
    question = asked.question
    is_general = not question.owner or asked.intent in (Intent.CAUSE, Intent.PROCEDURE)
    was_read = question.subject is not None and question.connective not in (None, UNREAD)
    return asked.source == "none" and asked.clean and is_general and was_read


def stated_about(
    store: Store, subject: str, scope: int | None = None
) -> Iterator[tuple[ScopeState, EntryState, ClaimKey]]:
    """Entries without an owner that have this subject, in every scope, the newest scope first."""
    lexicon = store.shared.now.lexicon
    name = lexicon.name(subject)
    numbers = {number for spelling in lexicon.spellings(name) for number in store.topics.get(spelling).stated_in}
    for number in sorted(numbers if scope is None else numbers & {scope}, reverse=True):
        state = store.state(number)
        for row in state.vault.index.by_word.get(name, ()):
            key = state.vault.index.key(state.data.entries[row])
            if key.owner == NO_OWNER and key.subject == name:
                yield state, state.data.entries[row], key


def would_answer(key: ClaimKey, intent: Intent, question: Question) -> bool:
    if intent is Intent.VERIFICATION:
        return any(
            (key.connective, key.object) == (asked.connective, asked.object) for asked in keys_for(question, [NO_OWNER])
        )
    return not set(shelves_of(key)).isdisjoint(shelves_for(intent, question, [NO_OWNER]))
