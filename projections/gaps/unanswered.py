"""What people keep asking that nothing answers."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Intent, Question
from dripstone.handlers.answering.matching import in_todays_terms
from dripstone.handlers.rules.connectives import UNREAD
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.answering.answer import shared_answer
from dripstone.projections.answering.grounding import GENERAL_INTENTS
from dripstone.projections.gaps.topics import Asked, Topics
from dripstone.projections.shared.knowledge import Knowledge


@dataclass(slots=True)
class Unanswered:
    intent: Intent
    question: Question
    asked: list[Asked] = field(default_factory=list)
    askers: int = 0

    @property
    def mixed(self) -> bool:
        """Only the subject could be read, so the askers asked different things, and no one answer would serve them."""
        return self.question.connective in (None, UNREAD)


def unanswered(topics: Topics, knowledge: Knowledge, scope: int | None) -> list[Unanswered]:
    """The most widely asked first. Questions about the asker's own life are left out: nobody can teach those."""
    groups: dict[tuple[Intent, Question], Unanswered] = {}
    for term in topics.terms():
        for asked in topics.get(term).asked:
            question = asked.question
            if asked.source != "none" or not asked.clean or scope not in (None, asked.scope):
                continue
            if question.subject in (None, SELF):
                continue
            if question.owner:
                if asked.intent not in GENERAL_INTENTS:
                    continue
                question = replace(question, owner=None)
            key = asked.intent, in_todays_terms(question, knowledge.lexicon)
            if key not in groups:
                groups[key] = Unanswered(*key)
            groups[key].asked.append(asked)
    still_open = [
        group
        for (intent, question), group in groups.items()
        if shared_answer(intent, question, knowledge).source == "none"
    ]
    for group in still_open:
        group.asked.sort(key=lambda asked: asked.seq)
        group.askers = len({(asked.scope, asked.speaker) for asked in group.asked})
    return _ranked(still_open, knowledge.lexicon)


def _ranked(groups: list[Unanswered], lexicon: Lexicon) -> list[Unanswered]:
    """Among equals, whys and hows about pack terms come first, and the most asked-about subjects take turns."""
    interest, met = Counter(group.question.subject for group in groups), Counter[object]()
    ranks = []
    for group in sorted(groups, key=lambda group: group.asked[0].seq):
        subject = group.question.subject
        tier = group.mixed, -group.askers, subject not in lexicon.canonical, group.intent not in GENERAL_INTENTS
        met[tier, subject] += 1
        ranks.append(((tier, met[tier, subject], -interest[subject]), group))
    return [group for _, group in sorted(ranks, key=lambda ranked: ranked[0])]


def unknown_subjects(topics: Topics, knowledge: Knowledge, min_askers: int) -> list[str]:
    askers: dict[str, set[tuple[int, str]]] = {}
    for group in unanswered(topics, knowledge, None):
        if (subject := group.question.subject) and subject not in knowledge.lexicon.canonical and not group.mixed:
            askers.setdefault(subject, set()).update((asked.scope, asked.speaker) for asked in group.asked)
    return sorted((s for s in askers if len(askers[s]) >= min_askers), key=lambda subject: -len(askers[subject]))
