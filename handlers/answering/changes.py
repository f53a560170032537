"""Whether a later sentence overtakes an earlier one. The vault settles this for claims; these rules cover the rest."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked
from dripstone.handlers.answering.grammar import is_modifier, object_of
from dripstone.handlers.answering.meeting import Concerns, Meeting
from dripstone.handlers.answering.tokens import KIND, MEANING, NAME, NUMBER, PLACE, TIME, Token
from dripstone.handlers.answering.told import Told
from dripstone.handlers.answering.wanted import is_time

_PARTICLES = ("up", "of", "off", "away", "with")


class Change(IntEnum):
    """What a later sentence does to an answer."""

    NONE = 0
    UNSETTLES = 1  # both are given, and no yes or no
    REPLACES = 2
    ENDS = 3


class _Clause(NamedTuple):
    asked: Asked
    tokens: Sequence[Token]
    mentions: list[Token]  # of the thing asked about, or of the answer's value
    concerns: Concerns
    sentence: list[Token]

    def cues(self, *signs: str) -> Iterator[Token]:
        """Who did not quit, or only wants to, goes on."""
        meant = (token for token in self.tokens if token.mood not in ("wish", "future"))
        return (cue for cue in meant if any(map(cue.means, signs)) and not (cue.verb and cue.negated))


def gives_way(asked: Asked, older: Meeting, newer: Meeting, newer_told: Told) -> bool:
    """Both answer the question, and have one speaker."""
    recounts = asked.wanted == "number" and newer_told.shows("updating")  # "another two, so six now"
    if asked.tense in ("past", "former") or (newer_told.shows("adding") and not recounts):
        return False
    if asked.wanted is None:
        return older.denies != newer.denies
    if newer.denies:
        return not newer.values or not newer.values.isdisjoint(older.values)
    if not newer.values.isdisjoint(older.values) and not newer_told.shows("updating"):
        return False  # it tells more of the same one
    only_one = asked.wanted != "thing" or (asked.need("kind") is not None and not asked.several)
    return newer_told.shows("replacing") or (newer_told.shows("updating") and only_one)


def anchors_of(asked: Asked, answer: Meeting) -> frozenset[str]:
    """The stems by which a later sentence could speak of an answer."""
    asked_about = (need.stem for need in asked.needs if need.role != "verb" and not need.light)
    flight = ["flight"] * any(MEANING + "fly" in need.marks for need in asked.needs)
    values = answer.values if asked.wanted else frozenset()  # what a yes or no adds is only circumstance
    return values | answer.things | frozenset([*asked_about, *flight])


def topic_words(asked: Asked) -> list[str]:
    """For a yes or no about one thing that somebody does, the words that go with doing it."""
    is_a_habit = asked.wanted is None and [need.role for need in asked.needs] == ["verb"]
    return sorted(mark for mark in asked.needs[0].leads if mark.isalpha()) if is_a_habit else []


def upsets_of(asked: Asked) -> list[str]:
    """The signs of events that change the answer without naming it: to be laid off is to work there no more."""
    return [sign for sign, mark in w.UPSETS.items() if any(mark in need.marks for need in asked.needs)]


def change_in(asked: Asked, anchors: frozenset[str], clauses: Sequence[Sequence[Token]], concerns: Concerns) -> Change:
    found, sentence = Change.NONE, [token for tokens in clauses for token in tokens]
    for tokens in clauses:
        asked_of = (token for token in tokens if token.group == w.CONTENT and token.word.stem in asked.stems)
        is_theirs = any(concerns(token) == 2 for token in asked_of)
        mentions = [
            token
            for at, token in enumerate(tokens)
            if token.word.stem in anchors and token.group == w.CONTENT and not token.verb
            if concerns(token) or (token.text,) in token.holders or (is_theirs and NAME in token.marks)
            if not _is_another(tokens, at, anchors)
        ]
        found = max(found, *(rule(_Clause(asked, tokens, mentions, concerns, sentence)) for rule in _RULES))
    return found


def _is_another(tokens: Sequence[Token], at: int, anchors: frozenset[str]) -> bool:
    """Gate D is not gate C, a Denver flight is not Denver, and the car's tyres are not the car."""
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if after is not None and after.group == w.OWNS:
        return True
    if after is None or after.group != w.CONTENT or after.word.stem in anchors:
        return False
    labelled = NUMBER in after.marks or len(after.text) == 1
    return (labelled and not tokens[at].senses) or (is_modifier(tokens, at) and tokens[at].governor is not None)


def _ended(clause: _Clause) -> Change:
    """Reads "I sold the van", "the trip is cancelled" and "Yusuf left"."""
    found = Change.NONE
    for cue in clause.cues("ended", "left"):
        for thing in clause.mentions:
            governor = thing.governor
            if governor is None and _has_no_object(cue, clause.tokens):
                found = max(found, Change.ENDS if cue.means("ended") or NAME in thing.marks else Change.UNSETTLES)
            elif governor and object_of(thing, cue, governor.text in _PARTICLES or governor.verb):
                found = max(found, Change.ENDS if cue.means("ended") else Change.UNSETTLES)
    return found


def _has_no_object(cue: Token, tokens: Sequence[Token]) -> bool:
    objects = (each for each in tokens if each.governor is cue and each.group == w.CONTENT and each.word.noun)
    is_done = cue.word.form == "past" or cue.group == w.BE
    goes_on = any(each.governor is cue and each.verb and each.word.form == "ing" for each in tokens)
    return is_done and not goes_on and all(TIME in each.marks or each.means("relative") for each in objects)


def _swapped(clause: _Clause) -> Change:
    """Reads "I replaced the ThinkPad with a Framework" and "Farida took over from Bao"."""
    for cue in clause.cues("swapping"):
        for thing in clause.mentions:
            if thing.governor is cue or (thing.governor and thing.governor.text == "from"):
                return Change.REPLACES
    return Change.NONE


def _reset(clause: _Clause) -> Change:
    """Reads "the release slipped to 26 March" and "they upped my dose to 20mg"."""
    wanted = clause.asked.wanted
    if wanted not in ("time", "clock", "number", "frequency", "thing") or not clause.mentions:
        return Change.NONE
    for value in (token for token in clause.tokens if token.marks & {NUMBER, TIME} and token not in clause.mentions):
        to = value.governor
        verb = to.governor if to and to.text == "to" else None
        while verb and not verb.verb:
            verb = verb.governor
        if verb and verb.word.form == "past" and not (verb.mood or verb.negated) and verb.word.stem != "go":
            moved = [thing for thing in clause.mentions if thing.governor in (None, verb)]
            timed = TIME in value.marks or any(TIME in each.marks for each in clause.tokens if each.governor is to)
            if moved and (wanted in ("time", "clock") or not timed):
                return Change.REPLACES
    return Change.NONE


def _restated(clause: _Clause) -> Change:
    """Reads "Padel is on Thursdays these days", of when one plays padel."""
    tokens, wanted = clause.tokens, clause.asked.wanted
    is_about_it = any(thing.governor is None for thing in clause.mentions) and any(
        each.group == w.BE for each in tokens
    )
    if not (is_about_it and wanted in ("time", "clock", "place") and any(clause.cues("updating"))):
        return Change.NONE
    gives_one = any(PLACE in each.marks if wanted == "place" else is_time(each) for each in tokens if each.governor)
    return Change.REPLACES if gives_one and not any(each.negated for each in tokens) else Change.NONE


def _recounted(clause: _Clause) -> Change:
    """Reads "so three kids now"."""
    counted = (
        thing for before, thing in pairwise(clause.tokens) if NUMBER in before.marks and thing in clause.mentions
    )
    is_news = clause.asked.wanted == "number" and any(clause.cues("updating")) and not any(clause.cues("adding"))
    is_event = any(each.verb and each.word.form == "past" and not each.means("have") for each in clause.tokens)
    return Change.REPLACES if is_news and not is_event and any(counted) else Change.NONE


def _succeeded(clause: _Clause) -> Change:
    """Reads "Pierre graduated, so my new assistant is Mathilde", of who has a role."""
    is_subject = any(NAME in thing.marks and thing.governor is None for thing in clause.mentions)
    rest = [token for token in clause.sentence if token not in clause.tokens]
    is_news = any(token.text in ("new", "now", "instead") for token in rest) and any(
        NAME in each.marks for each in rest
    )
    is_role = clause.asked.wanted in ("identity", "person") and bool(clause.asked.own) and len(clause.tokens) <= 3
    return Change.REPLACES if is_subject and is_news and is_role else Change.NONE


def _undone(clause: _Clause) -> Change:
    """Reads "it is unblocked now", for whether it is blocked."""
    opposites = {prefix + stem for stem in clause.asked.stems for prefix in ("un", "dis")}
    undone = any(token.word.stem in opposites and not token.mood for token in clause.tokens)
    return Change.REPLACES if undone and clause.mentions and clause.asked.wanted is None else Change.NONE


def _renewed(clause: _Clause) -> Change:
    """Reads "I got a new job!"."""
    asked, tokens = clause.asked, clause.tokens
    need = asked.need("kind") or asked.need("verb")
    if need is None or MEANING + "job" in need.marks or asked.several or asked.wanted is None:
        return Change.NONE
    for at, (new, thing) in enumerate(pairwise(tokens), 1):
        got = thing.governor is not None and bool(thing.governor.marks & {"~have", "~start", "~prefer", "find"})
        is_fact = not (thing.mood or thing.negated or is_modifier(tokens, at))
        if (
            new.text in ("new", "different")
            and need.marks & thing.marks
            and got
            and is_fact
            and clause.concerns(thing) == 2
        ):
            return Change.REPLACES
    return Change.NONE


def _upset(clause: _Clause) -> Change:
    """Reads "I was laid off", and "I eat meat again" of a vegan."""
    if any(clause.concerns(cue) == 2 for cue in clause.cues(*upsets_of(clause.asked))):
        return Change.ENDS
    diets = {name for need in clause.asked.needs for name in need.senses}
    barred = {KIND + kind for kind, barring in w.RULED_OUT.items() if not diets.isdisjoint(barring)}
    eats = any(token.word.stem == "eat" and not (token.negated or token.mood) for token in clause.tokens)
    eaten = any(token.marks & barred and clause.concerns(token) == 2 for token in clause.tokens)
    return Change.UNSETTLES if eats and eaten else Change.NONE


def _gone_without(clause: _Clause) -> Change:
    """Reads "I haven't had a cigarette in a year", of whether one smokes."""
    leads = topic_words(clause.asked)
    denied = (token for token in clause.tokens if token.negated and token.word.stem in leads)
    return Change.UNSETTLES if any(clause.concerns(token) == 2 for token in denied) else Change.NONE


def _doubted(clause: _Clause) -> Change:
    """Whatever has changed about the thing, an older sentence no longer settles a yes or no."""
    asked, anchors = clause.asked, anchors_of(clause.asked, Meeting())
    if asked.wanted or not anchors or not anchors <= {thing.word.stem for thing in clause.mentions}:
        return Change.NONE
    denied = any(token.negated and not token.mood for token in clause.tokens)
    is_over = any(token.text in ("gone", "enough") for token in clause.tokens)
    changed = any(clause.cues("swapping", "replacing", "left", "ended"))
    return Change.UNSETTLES if denied or is_over or changed else Change.NONE


_RULES: tuple[Callable[[_Clause], Change], ...] = (
    _ended,
    _swapped,
    _reset,
    _restated,
    _recounted,
    _succeeded,
    _undone,
    _renewed,
    _upset,
    _gone_without,
    _doubted,
)
