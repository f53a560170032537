"""Answers from what was said in a scope: its claims, and the sentences that account for the whole question."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dripstone.events.schema.readings import Intent, Question
from dripstone.events.schema.turns import Citation, EpistemicStatus
from dripstone.handlers.answering.meeting import Meeting, claim_meets, meeting
from dripstone.handlers.answering.tokens import MEANING
from dripstone.handlers.answering.told import told_in
from dripstone.handlers.answering.wanted import Offer, gives_what_is_wanted
from dripstone.projections.answering.entries import Found
from dripstone.projections.answering.recollection import Recollection
from dripstone.projections.answering.sentences import Sentence, Stated, key_words
from dripstone.projections.answering.updates import Answering, as_answer, current
from dripstone.projections.shared.knowledge import Knowledge

MOST_SENTENCES = 3
MOST_OF_SEVERAL = 5  # where the question asks for a list

_ASKS_WHAT_WAS_SAID = (Intent.RECALL, Intent.VERIFICATION, Intent.DEFINITION)


class Recalled(NamedTuple):
    citations: tuple[Citation, ...] = ()  # the newest first
    verdict: bool | None = None
    leads: tuple[Sentence, ...] = ()  # where nothing answers: "I left Acme", for where I work


def remember(
    recollection: Recollection, found: Found, question: Question, knowledge: Knowledge, *, by_sentence: bool
) -> Recalled:
    said, asked = recollection.said, recollection.asked
    claimed = list(_by_claim(recollection, found, question))
    general = said.reading.intent not in _ASKS_WHAT_WAS_SAID
    by_claim_alone = not by_sentence or found.is_overview or (general and bool(claimed or asked.person is None))
    if by_claim_alone or asked.advice or asked.foreign or (asked.open_ended and not claimed):
        answers = claimed
    else:
        sentences = {answer.sentence for answer in claimed}
        answers = claimed + [each for each in _by_sentence(recollection) if each.sentence not in sentences]
        answers = current(recollection, answers or list(_successors(recollection)))
    if asked.wanted and answers and all(answer.meeting.denies for answer in answers):
        return Recalled(leads=tuple(answer.sentence for answer in answers))
    answers = list({answer.sentence.text: answer for answer in reversed(answers)}.values())[::-1]
    answers = answers[: MOST_OF_SEVERAL if asked.several or found.is_overview else MOST_SENTENCES]

    citations: list[Citation] = []
    speakers = [answer.sentence.said.speaker for answer in answers]
    for sentence, stated, *_ in answers:
        # Dates let the asker tell which of one speaker's answers is the latest.
        rivalled = speakers.count(sentence.said.speaker) > 1 and not (asked.several or found.is_overview or general)
        recalled = asked.wanted == "time" and asked.tense == "past"
        citations.append(sentence.cite(stated, dated=rivalled or recalled))
        if stated and stated[0].status is EpistemicStatus.CONTESTED:
            citations += _opposition(recollection, found, stated, knowledge)
    settled = answers and answers[0].by_claim and not answers[0].sentence.told.shows("relative")
    return Recalled(tuple(dict.fromkeys(citations)), found.verdict if settled else None)


def _by_claim(recollection: Recollection, found: Found, question: Question) -> Iterator[Answering]:
    thesaurus, intent = recollection.thesaurus, recollection.said.reading.intent
    checked = intent in (Intent.RECALL, Intent.VERIFICATION) and not found.is_overview
    # "No" to "Do I live in Lima?" rests on a sentence without Lima.
    parts = (question.subject, question.state, question.connective, question.object, question.object_state)
    read = " ".join(filter(None, parts)).replace("_", " ") if intent is Intent.VERIFICATION else ""
    for entry in found.entries:
        if (sentence := recollection.sentences.holding(entry.voice)) is None:
            continue
        met: Meeting | None = Meeting(frozenset(), denies=False)
        if checked:
            claim = told_in(key_words(entry.key), thesaurus)
            met = claim_meets(recollection.asked, claim, sentence.told, told_in(read, thesaurus), entry.key.negated)
        if met:
            yield Answering(sentence, (entry, entry.voice), met, by_claim=True)


def _by_sentence(recollection: Recollection) -> Iterator[Answering]:
    asker, asked = recollection.said.speaker, recollection.asked
    # Of things in general, what others have said answers only a question that leaves little room for chance.
    exact = asked.wanted is not None and sum(not need.light for need in asked.needs) > 1
    for sentence in (each for each in recollection.candidates if each.is_quotable):
        if recollection.asked.person is None and sentence.said.speaker != asker and not (sentence.standing and exact):
            continue
        asked = recollection.undated if recollection.is_of_the_period(sentence) else recollection.asked
        concerns, start = recollection.concerns(sentence), sentence.span[0]
        for clause in sentence.clauses:
            if met := meeting(asked, clause, sentence.told, concerns):
                there = (each for each in sentence.standing if each[1].span[1] > start + clause[-1].start)
                yield Answering(sentence, next(there, sentence.standing[-1] if sentence.standing else None), met)
                break


def _successors(recollection: Recollection) -> Iterator[Answering]:
    """What has taken the place of a sentence that would have answered: "Make that Lisbon" says nothing of April."""
    asked, verb = recollection.asked, recollection.asked.need("verb")
    for old in (each for each in recollection.candidates if each.fallen and asked.tense not in ("past", "former")):
        gone = (clause for clause in old.told.clauses if clause not in old.clauses)
        if any(meeting(asked, clause, old.told, recollection.concerns(old)) for clause in gone):
            for entry, _ in old.fallen:
                claimed = told_in(key_words(entry.key), recollection.thesaurus).marks
                is_the_one = verb is None or verb.light or not verb.marks.isdisjoint(claimed)
                if is_the_one and (new := recollection.sentences.replacing(entry, old.said.speaker)):
                    yield as_answer(new, denies=not _gives_a_value(recollection, new))


def _gives_a_value(recollection: Recollection, sentence: Sentence) -> bool:
    """A new date for a wedding does not say where it is, and to have left a firm does not name another."""
    asked, tokens = recollection.asked, list(sentence.told.tokens())
    jobs = [need for need in asked.needs if MEANING + "job" in need.marks]
    offer = Offer(asked, tokens, sentence.told, dict.fromkeys(jobs, tokens[0]) if tokens else {})
    is_of_the_sort = not (jobs or asked.wanted in ("place", "time", "clock")) or gives_what_is_wanted(offer)
    return is_of_the_sort and not all(entry.key.negated for entry, _ in sentence.standing)


def _opposition(recollection: Recollection, found: Found, stated: Stated, knowledge: Knowledge) -> Iterator[Citation]:
    index = found.filed
    key = index.key(stated[0])
    yield from (Citation("chain", each.id, each.chain.sentence) for each in knowledge.chains_against(key)[:1])
    for rival in islice((each for each in index.rivals(key) if each.firm), 1):
        if sentence := recollection.sentences.holding(rival.voice):
            yield sentence.cite((rival, rival.voice))
