"""Whether a sentence accounts for the whole of a question: each word, its negation, and the kind of thing asked for."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import HAVE, LIMIT, Asked, Need
from dripstone.handlers.answering.grammar import is_being, is_modifier, object_of, run_start
from dripstone.handlers.answering.tokens import KIND, MEANING, NAME, NUMBER, SENSE, TIME, Token, stem_of
from dripstone.handlers.answering.told import Told
from dripstone.handlers.answering.wanted import Offer, gives_what_is_wanted, is_literal

# Whether a token is said of the person asked about (2), of another whom the question mentions (1), or of neither (0).
Concerns = Callable[[Token], int]

# The moods of a statement that can answer a question of each tense.
_MOODS = {
    "present": {""},
    "past": {"", "former"},
    "former": {"", "former"},
    "future": {"", "future"},
    "wish": {"", "future", "wish"},
}
# Before one of these, a word is still what is meant: "jazz music", "a nut allergy".
_CLASSES = frozenset(
    {"#condition", "#medication", "#music", "#book", "#film", "food", "fan", "lover", "player", "free", "lesson"}
)
_NEVER_NAMES = frozenset({"#country", "#language", "#vehicle", "#device", "#software"})  # of another kind
_TOOLS = frozenset({"#device", "#software"})  # to work "on" or "in" one of these is to use it
_OBJECT_PREPOSITIONS = frozenset({"of", "to", "on", "at", "for", "in", "into", "from", "up", "as"})


class Meeting(NamedTuple):
    values: frozenset[str] = frozenset()  # the stems of what it adds to the question
    denies: bool = False  # says only that something is not so, or no longer
    things: frozenset[str] = frozenset()  # the stems of its words for the thing asked about


def meeting(asked: Asked, clause: Sequence[Token], told: Told, concerns: Concerns) -> Meeting | None:
    """None unless this clause of the sentence answers the question."""
    if asked.advice or asked.open_ended:
        return None
    comparison = _Comparison(asked, clause, told, concerns)
    if comparison.meets_each(asked.needs):
        return comparison.meeting()
    return (
        meeting(replace(asked, needs=asked.other_way, other_way=[], copular=False), clause, told, concerns)
        if asked.other_way
        else None
    )


def claim_meets(asked: Asked, claim: Told, sentence: Told, read: Told, negated: bool) -> Meeting | None:
    """For a claim that fits the question as it was `read`: whether that reading left out anything that matters."""
    claimed, words = list(claim.tokens()), list(sentence.tokens())
    if asked.advice or (asked.wanted and asked.negated != any(token.negated for token in claimed)):
        return None
    if asked.tense == "former" and not sentence.shows("former"):
        return None
    kind, said = asked.need("kind"), claim.marks | sentence.marks | read.marks
    if any(need.marks.isdisjoint(said) for need in asked.needs if not (need.light or need is kind)):
        return None
    comparison = _Comparison(asked, words, sentence, lambda _: 2)
    if kind and not (asked.copular and not kind.marks.isdisjoint(said)):
        named = any(kind.marks & token.marks and not is_modifier(claimed, at) for at, token in enumerate(claimed))
        stands_in = comparison.meets_each([kind]) and kind.stem not in comparison.met[kind].marks
        if not (named or stands_in):
            return None
    if asked.wanted in ("time", "clock", "frequency") and not gives_what_is_wanted(comparison.offer()):
        return None
    if asked.wanted == "number" and not any(NUMBER in token.marks or token.text in ("a", "an") for token in words):
        return None
    return Meeting(_stems(Offer(asked, claimed, claim, {}).values), negated and not asked.negated)


class _Comparison:
    """One clause of a sentence against a question."""

    def __init__(self, asked: Asked, clause: Sequence[Token], told: Told, concerns: Concerns) -> None:
        self.asked, self.clause, self.told, self.concerns = asked, clause, told, concerns
        self.verb = asked.need("verb")
        self.met: dict[Need, Token] = {}
        self.ending = next((token for token in clause if token.means("ended") and _is_meant(token)), None)

    def offer(self) -> Offer:
        return Offer(self.asked, self.clause, self.told, self.met)

    def meets_each(self, needs: Sequence[Need]) -> bool:
        for need in sorted(needs, key=lambda need: need.role == "verb"):
            token = self._meet(need) or (self._for_verb(need) if need.role == "verb" else self._for_kind(need))
            if token is None:
                return False
            self.met[need] = token
        return True

    def meeting(self) -> Meeting | None:
        asked, offer = self.asked, self.offer()
        here = [token for token in self.met.values() if token in self.clause]
        if not any(self.concerns(token) == 2 for token in here) or not self._in_time(here):
            return None
        values, negated = _stems(offer.values), any(token.negated for token in here)
        things = _stems([token for need, token in self.met.items() if need.role in ("kind", "object")])
        if asked.person is None and asked.wanted in (None, "thing") and not self._opens_with(here):
            return None
        if any(LIMIT in need.marks for need in asked.needs):
            return Meeting(values)
        if asked.wanted is None:
            return Meeting(values, negated or self.ending is not None, things)
        if self.ending and asked.tense in ("present", "future") and not asked.negated:
            return Meeting(values, denies=True)
        if negated != asked.negated:
            kind = asked.need("kind")
            none_at_all = negated and kind is not None and is_literal(kind, self.met[kind]) and not values
            return Meeting() if none_at_all else None
        if (kind := asked.need("kind")) and not is_literal(kind, self.met[kind]):  # the rest is circumstance
            values = _stems([token for token in offer.values if token.governor is self.met[kind].governor])
        return Meeting(values, False, things) if gives_what_is_wanted(offer) else None

    def _meet(self, need: Need) -> Token | None:
        for at, token in enumerate(self.clause):
            if not need.marks.isdisjoint(token.marks) and self.concerns(token) and self._fits(need, at):
                return token
        if need.role == "other" and self.verb:  # a circumstance may stand in another clause
            elsewhere = (token for clause in self.told.clauses if clause is not self.clause for token in clause)
            return next((each for each in elsewhere if need.marks & each.marks and self.concerns(each)), None)
        return None

    def _fits(self, need: Need, at: int) -> bool:
        clause, token, stems = self.clause, self.clause[at], self.asked.stems
        if token.group == w.DETERMINER:
            return False  # "a" is not the A of "room A"
        if need.role == "verb":
            return self._fits_verb(need, at)
        if token.negated and "#diet" in token.marks and any(LIMIT in each.marks for each in self.asked.needs):
            return False
        by_kind = any(mark[0] in KIND + SENSE for mark in need.marks & token.marks)
        if token.width > 1 and not by_kind and clause[at - 1].word.stem not in stems:
            return False  # an email address is no address
        if token.text == "name" and at and clause[at - 1].group == w.CONTENT and clause[at - 1].word.stem not in stems:
            return clause[at - 1].text in ("first", "full", "real")  # a middle name is not one's name
        if is_modifier(clause, at) and token.text != "old" and not (by_kind and at and not token.written.islower()):
            head = clause[at + 1]
            asked_too = head.word.stem in stems or any(head.marks & each.marks for each in self.asked.needs)
            asked_too |= "#diet" in token.marks and token.governor is not None and token.governor.word.stem == "eat"
            if not (asked_too or (head.marks & _CLASSES and not is_being(token)) or self._is_described(need)):
                return False
        return need.role in ("other", "sort") or self._is_governed(token)

    def _is_described(self, need: Need) -> bool:
        """Whether the word may modify any noun: it is a modifier in the question too, or the verb leaves no doubt."""
        if need.role == "kind":  # to coach a football team is to coach football
            return self.verb is not None and not any(mark[0] == MEANING for mark in self.verb.marks)
        return need.role in ("other", "sort") and self.asked.need("kind") is not None

    def _fits_verb(self, need: Need, at: int) -> bool:
        token = self.clause[at]
        if token.word.stem == "have":
            return not any(each.verb and each.governor is token for each in self.clause)
        if not token.verb and token.group == w.CONTENT and need.marks & token.marks == {HAVE}:
            return False  # "the rent" is not to rent
        if token.verb or need.stem not in token.marks:
            return token.verb or not is_modifier(self.clause, at)
        # A noun stands for the verb only as what one does: "I went camping", but not "a fine painting".
        start = run_start(self.clause, at)
        is_doer = token.text.endswith(("er", "or"))
        is_thing = start > 0 and self.clause[start - 1].group == w.DETERMINER and not is_doer
        return not is_thing and not is_modifier(self.clause, at)

    def _is_governed(self, token: Token) -> bool:
        """Whether it is what the question's verb is done to: to like walks with a dog is not to like dogs."""
        governor = token.governor
        if governor is None or self.verb is None or governor.group != w.PREPOSITION or self._is_owned(token):
            return True
        usual = governor.text in _OBJECT_PREPOSITIONS and not is_being(token)
        before = self.clause[max(0, self.clause.index(governor) - 1)]
        belongs_to_the_verb = bool((governor.marks | before.marks) & self.verb.marks)
        return usual or belongs_to_the_verb or governor.word.stem in self.asked.stems

    def _is_owned(self, token: Token) -> bool:
        """Whether "my" or the like stands before it, and the question only asks what one has."""
        if self.verb is None or not (HAVE in self.verb.marks or self._implies_kind()) or token not in self.clause:
            return False
        start = run_start(self.clause, self.clause.index(token))
        return start > 0 and self.clause[start - 1].group in w.MY + w.OWNS + w.HIS

    def _implies_kind(self) -> bool:
        kind = self.asked.need("kind")
        verbs = [self.verb.stem, *(mark[1:] for mark in self.verb.marks if mark == "~support")] if self.verb else []
        implied = {each for verb in verbs for each in _implied_kinds().get(verb, ())}
        return kind is not None and any(each in implied for each in (kind.stem, *kind.senses))

    def _for_kind(self, need: Need) -> Token | None:
        """In "I drive a Zastava", what one drives is a car, unless it is known to be something else."""
        if need.role not in ("kind", "sort") or self.verb is None or not self._implies_kind():
            return None
        for act in (token for token in self.clause if self._is_the_verb(token) and self.concerns(token)):
            objects = [
                token for token in self.clause if object_of(token, act, not token.written.islower()) and not token.verb
            ]
            if not act.verb:  # "a Leeds supporter"
                objects = list(self.clause[run_start(self.clause, at := self.clause.index(act)) : at])
            nouns = [token for token in objects if token.group == w.CONTENT and not token.marks & {TIME, NUMBER}]
            first = [token for token in nouns if token.governor is nouns[0].governor]
            # A capital makes a name of any word: "I drive a Golf".
            named = next((token for token in nouns if NAME in token.marks or token.written[0].isupper()), None)
            if named and not self.verb.light and not named.marks & _NEVER_NAMES:
                return named
            if first and not any(token.senses for token in first):
                plain = self.verb.stem in act.marks and not self.verb.light and first[-1].word.noun
                return named or (first[-1] if plain else None)
        return None

    def _is_the_verb(self, token: Token) -> bool:
        """A light verb counts only in its own word: to "use" a thing does not make it a medicine."""
        verb = self.verb
        if verb is None or verb.stem in token.marks:
            return verb is not None
        return not verb.light and bool(verb.marks & token.marks) and not token.means("have")

    def _for_verb(self, need: Need) -> Token | None:
        """One has what one calls "my", and no longer does anything with what one has given up."""
        for other, token in self.met.items():
            if other.role in ("other", "sort") and not self.ending:
                continue
            if HAVE in need.marks and (token.verb or token.marks & {"#condition", "#diet"}):
                return token
            if HAVE in need.marks and token.marks & _TOOLS and token.governor and token.governor.text in ("on", "in"):
                return token
            if self.ending and (token.governor is None or object_of(token, self.ending, True)):
                return self.ending
            if self._is_owned(token):
                return token
        return None

    def _opens_with(self, here: list[Token]) -> bool:
        """Whether the clause is about the thing asked about, and does not merely mention it."""
        return any(token.governor is None or token.governor.group == w.BE for token in here if not token.verb)

    def _in_time(self, here: list[Token]) -> bool:
        tense, moods = self.asked.tense, {token.mood for token in here}
        allowed = set(_MOODS[tense])
        if tense == "present":
            allowed.update(["former"] * bool(self.ending) + ["future"] * (self.asked.wanted in ("time", "clock")))
        if not moods <= allowed or (tense == "wish" and moods == {""}):
            return False
        first = next((token for token in self.clause if token.verb), None)
        past = first is not None and (first.text in ("was", "were", "did") or first.word.form == "past")
        if tense == "former":
            return past or "former" in moods
        if tense in ("present", "future") and past and first and not self.ending:
            changed = any(token.means("replacing") or token.means("left") for token in self.clause)
            lasts = first.group != w.BE and any(token.means("lasting") for token in (first, *here))
            return changed or lasts or any(token.means("birthday") for token in here)
        return True


def _is_meant(cue: Token) -> bool:
    """Who did not quit, or only wants to, goes on."""
    return not (cue.verb and cue.negated) and cue.mood not in ("wish", "future")


def _stems(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset(token.word.stem for token in tokens if not token.verb)


@cache
def _implied_kinds() -> dict[str, frozenset[str]]:
    return {
        stem_of(verb): frozenset({*kinds.split(), *map(stem_of, kinds.split())})
        for verb, kinds in w.IMPLIED_KINDS.items()
    }
