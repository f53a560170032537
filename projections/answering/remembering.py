"""Answers from what was said in a scope: its claims, and the sentences that account for the whole question."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dripstone.events.schema.readings import Intent, Question
from dripstone.events.schema.turns import Citation, EpistemicStatus
from dripstone.handlers.answering.changes import changes_it, ending_in, gives_way, tells_of_a_new_one
from dripstone.handlers.answering.looking import Group
from dripstone.handlers.answering.meeting import Meeting, claim_meets, meeting
from dripstone.handlers.answering.told import told_in
from dripstone.projections.answering.entries import Found
from dripstone.projections.answering.recollection import MOST_TURNS, Recollection
from dripstone.projections.answering.sentences import Sentence, Stated, key_words
from dripstone.projections.shared.knowledge import Knowledge

MOST_SENTENCES = 3
MOST_OF_SEVERAL = 5  # where the question asks for a list

_ASKS_WHAT_WAS_SAID = (Intent.RECALL, Intent.VERIFICATION, Intent.DEFINITION)


class Answering(NamedTuple):
    sentence: Sentence
    stated: Stated | None
    meeting: Meeting
    by_claim: bool = False  # the reader's claim is the very one asked for


def remember(
    recollection: Recollection, found: Found, question: Question, knowledge: Knowledge, *, by_sentence: bool
) -> tuple[list[Citation], bool | None]:
    """What answers the question, the newest first, and the yes or no that it gives."""
    said, asked = recollection.said, recollection.asked
    claimed = list(_by_claim(recollection, found, question))
    general = said.reading.intent not in _ASKS_WHAT_WAS_SAID
    by_claim_alone = not by_sentence or found.is_overview or (general and bool(claimed or asked.person is None))
    if by_claim_alone or asked.advice or asked.foreign or (asked.open_ended and not claimed):
        answers = claimed
    else:
        sentences = {answer.sentence for answer in claimed}
        answers = claimed + [each for each in _by_sentence(recollection) if each.sentence not in sentences]
        answers = answers or list(_successors(recollection))
        answers = _current(recollection, sorted(answers, key=lambda answer: answer.sentence.age, reverse=True))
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
    return list(dict.fromkeys(citations)), found.verdict if settled else None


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
                    yield _as_answer(new)


def _current(recollection: Recollection, answers: list[Answering]) -> list[Answering]:
    """Leaves out what a later sentence plainly overtakes, where the reader made no claim of one of the two."""
    asked, kept = recollection.asked, list[Answering]()
    for answer in answers:
        newer = (each for each in kept if each.sentence.said.speaker == answer.sentence.said.speaker)
        if not any(gives_way(asked, answer.meeting, each.meeting, each.sentence.told) for each in newer):
            kept.append(answer)
    if asked.tense in ("present", "future") and kept:
        kept = _news_since(recollection, kept[0].sentence) or kept
        kept = [each for answer in kept[:MOST_OF_SEVERAL] for each in _with_its_ending(recollection, answer)]
    return [answer for answer in kept if not answer.meeting.denies or asked.wanted is None] or kept[:1]


def _news_since(recollection: Recollection, newest: Sentence) -> list[Answering]:
    """A later "I got a new job!", with the sentence after it, or a later "The deadline has moved to May"."""
    asked, speaker = recollection.asked, newest.said.speaker
    later = [each for each in recollection.bearing if each.age > newest.age and each.said.speaker == speaker]
    for news in sorted(later, key=lambda sentence: sentence.age, reverse=True):
        concerns = recollection.concerns(news)
        if tells_of_a_new_one(asked, news.clauses, concerns):
            return [_as_answer(each) for each in recollection.read([news.ordinal]) if news in (each, each.earlier)]
        # With another sentence on such a thing in between, it may be that one which has changed.
        if all(each.age >= news.age for each in later) and changes_it(asked, news.told, concerns):
            return [_as_answer(news)]
    return []


def _as_answer(sentence: Sentence, denies: bool = False) -> Answering:
    return Answering(sentence, sentence.standing[0] if sentence.standing else None, Meeting(denies=denies))


def _with_its_ending(recollection: Recollection, answer: Answering) -> list[Answering]:
    """The answer, or the later sentence that ends it, or both where it may do so."""
    things = answer.meeting.values | answer.meeting.things
    if answer.meeting.denies or not things:
        return [answer]
    shortlist = recollection.search([Group([thing], []) for thing in sorted(things)], only_theirs=False)
    ordinals = [at for at in shortlist.fullest(MOST_TURNS) if at >= answer.sentence.ordinal]
    for later in sorted(recollection.read(ordinals), key=lambda sentence: sentence.age, reverse=True):
        is_theirs = later.said.speaker == answer.sentence.said.speaker
        if is_theirs and later.age > answer.sentence.age and not things.isdisjoint(later.terms):
            surely = ending_in(later.clauses, things, recollection.concerns(later))
            if surely is not None:
                ending = _as_answer(later, denies=surely)
                return [ending] if surely else [ending, answer]
    return [answer]


def _opposition(recollection: Recollection, found: Found, stated: Stated, knowledge: Knowledge) -> Iterator[Citation]:
    index = found.filed
    key = index.key(stated[0])
    yield from (Citation("chain", each.id, each.chain.sentence) for each in knowledge.chains_against(key)[:1])
    for rival in islice((each for each in index.rivals(key) if each.firm), 1):
        if sentence := recollection.sentences.holding(rival.voice):
            yield sentence.cite((rival, rival.voice))
