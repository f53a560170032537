"""Whether a clause gives the sort of answer that is wanted: a place for "where", a number for "how many"."""

import re
from collections.abc import Callable, Mapping, Sequence

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked, Need
from dripstone.handlers.answering.grammar import is_being, is_modifier
from dripstone.handlers.answering.tokens import KIND, MEANING, NAME, NUMBER, PLACE, TIME, Token
from dripstone.handlers.answering.told import Told

_DATE = re.compile(r"(?:19|20)\d\d|\d+(?:st|nd|rd|th)|\d+[/.-]\d+[/.-]\d+")
_CLOCK = re.compile(r"\d\d?(?:[:.]\d\d)?(?:am|pm)|\d\d?[:.]\d\d")
_SPECIFYING = frozenset({"be", ":", "call", "name", "-", "–", "—"})
# Asked for as a thing, and told by a verb: "What is my job?" "I work as ..."
_TOLD_BY_A_VERB = frozenset(
    MEANING + each for each in ("name", "job", "work", "age", "origin", "earn", "birthday", "phone number")
)
_BEING_KINDS = frozenset({"#nationality", "#religion", "#star sign"})  # one is these, and does not have them
_HOLDING = frozenset(MEANING + each for each in ("have", "like", "speak", "study", "live", "work", "go", "play"))


class Offer:
    """A clause in which a token meets each word of the question."""

    def __init__(self, asked: Asked, clause: Sequence[Token], told: Told, met: Mapping[Need, Token]) -> None:
        self.asked, self.clause, self.told, self.met = asked, clause, told, met
        self.values = [token for token in clause if token.group == w.CONTENT and self.is_new(token)]

    def is_new(self, token: Token) -> bool:
        return token.word.stem not in self.asked.stems and not (token.verb and token in self.met.values())

    def with_asides(self) -> list[Token]:
        """Its tokens, and those of any clause that goes on about "it": "..., it's on Friday"."""
        asides = (
            clause
            for clause in self.told.clauses
            if any(token.group == w.IT or token.text == "which" for token in clause[:3])
        )
        return [*self.clause, *(token for clause in asides for token in clause)]


def gives_what_is_wanted(offer: Offer) -> bool:
    return _GIVES[offer.asked.wanted or "identity"](offer)


def is_literal(need: Need, token: Token) -> bool:
    """Whether the sentence repeats the question's word, where it could have named one of its kind."""
    if need.stem == token.word.stem and token.width == 1:
        return True
    return not (token.senses or NAME in token.marks) or not set(need.senses).isdisjoint(token.senses)


def _thing(offer: Offer) -> bool:
    kind = offer.asked.need("kind")
    if any(MEANING + "job" in need.marks for need in offer.met):
        return any(_names_a_job(token, offer) for token in offer.values)
    if kind is not None and kind.stem == "surnam":
        return sum(NAME in token.marks for token in offer.values) > 1 or kind.stem in offer.met[kind].marks
    if kind is None or kind.marks & _TOLD_BY_A_VERB:
        return any(not token.verb or token.word.form == "ing" for token in offer.values)
    token = offer.met[kind]
    if is_literal(kind, token):
        return bool(offer.values) and _is_specified(token, offer)
    return not offer.asked.copular or _is_held(token, offer)


def _names_a_job(token: Token, offer: Offer) -> bool:
    """Reads "I am a nurse", "I work in sales", "I teach maths" and "I run a bakery"."""
    governor = token.governor
    if TIME in token.marks:
        return False
    if governor and governor.verb and (governor.word.stem == "teach" or "#company" in token.marks):
        return True
    if governor and governor.text == "in" and governor.governor and governor.governor.word.stem == "work":
        return token.written.islower() and PLACE not in token.marks
    subject = (each for each in offer.clause if each.governor is None and not each.verb)
    of_the_job = bool(governor and governor.text == "as") or any(each.means("job") for each in subject)
    return ("#occupation" in token.marks and token.senses[0] != "occupation") or (of_the_job and _is_predicate(token))


def _is_predicate(token: Token) -> bool:
    return token.governor is not None and (token.governor.group == w.BE or token.governor.text == "as")


def _is_held(token: Token, offer: Offer) -> bool:
    """For "What is my car?", to have seen a Volvo is not enough."""
    governor = token.governor
    if token.marks & _BEING_KINDS and offer.asked.needs[-1].marks & _BEING_KINDS:
        return _is_predicate(token) and not is_modifier(offer.clause, offer.clause.index(token))
    if governor is None or governor.group == w.BE or token.verb or len(offer.met) > 1:
        return True
    return bool(token.marks & {"#hobby", "#condition", "#diet"} or governor.marks & _HOLDING)


def _is_specified(token: Token, offer: Offer) -> bool:
    """Whether the sentence says which one it is: "aisle seats", "my seat is 4A", "4A is my seat"."""
    at, governor = offer.clause.index(token), token.governor
    before, after = offer.clause[:at][-1:], offer.clause[at + 1 :]
    nouns = [each for each in offer.values if not (each.verb or each.means("updating") or each.means("relative"))]
    if token.verb or (before and before[0] in nouns) or (after and after[0] in nouns):
        return True
    if _is_predicate(token):
        return True
    if after and after[0].text in ("to", "of", "with", ","):
        return True
    for each in after:
        if each.word.stem in _SPECIFYING or each.means("replacing"):
            return governor is None or governor.group == w.PREPOSITION or each is after[0]
        if each.verb and each.word.stem not in ("have", "get"):
            return each.word.stem in offer.asked.stems
    return False


def _place(offer: Offer) -> bool:
    return any(_is_a_place(token, offer) for token in offer.values if not (token.verb or is_time(token)))


def _is_a_place(token: Token, offer: Offer) -> bool:
    if token.governor and token.governor.text in ("at", "for") and token.written[0].isupper() and not is_being(token):
        return TIME not in token.marks  # a firm can have its product's name
    if TIME in token.marks or (token.senses and not any(KIND + kind in token.marks for kind in w.PLACE_KINDS)):
        return False
    governor, proper = token.governor, PLACE in token.marks or "#company" in token.marks
    if governor is None:
        return proper and offer.asked.person is None
    if governor.text not in w.PLACE_PREPOSITIONS:
        return proper and governor.verb
    # One works in sales, on a project and for a living.
    figurative = governor.text in ("on", "in") and governor.governor is not None and governor.governor.means("work")
    return proper or not (figurative or governor.text == "for" or NUMBER in token.marks)


def _time(offer: Offer) -> bool:
    return any(is_time(token) and offer.is_new(token) for token in offer.with_asides())


def _clock(offer: Offer) -> bool:
    return any(map(_is_clock, offer.with_asides()))


def _length(offer: Offer) -> bool:
    lasts = any(token.word.stem in ("for", "since", "be", "take", "last") for token in offer.clause)
    return lasts and any(token.marks & {NUMBER, TIME} for token in offer.values)


def _frequency(offer: Offer) -> bool:
    return any(token.text in w.FREQUENCIES or (TIME in token.marks and token.word.plural) for token in offer.clause)


def _number(offer: Offer) -> bool:
    kind = offer.asked.need("kind")
    if kind is None:
        return any(NUMBER in token.marks for token in offer.values)
    counted = offer.met[kind]
    before = offer.clause[: offer.clause.index(counted) + 1]
    if counted.governor is None or counted.governor.text != "of":
        before = [token for token in before if token.governor is counted.governor]
    one = offer.asked.tense == "present" and any(token.text in ("a", "an") for token in before)
    listed = [token for token in offer.values if kind.marks & token.marks and not is_literal(kind, token)]
    return one or len(listed) > 1 or any(NUMBER in token.marks for token in before)


def _person(offer: Offer) -> bool:
    speaker = offer.asked.person is None and offer.clause[0].group == w.ME  # "Who likes tea?" "I do."
    return speaker or any(NAME in token.marks or is_being(token) for token in offer.values)


def _manner(offer: Offer) -> bool:
    """Of the ways in which things are done, only a few can be told from their words."""
    met = offer.met.values()
    how = any(token.text in ("with", "without", "by", "using") for token in offer.clause) and len(met) > 1
    return how or "you" in offer.asked.stems or any(token.means("get to") or token.means("like") for token in met)


def _reason(offer: Offer) -> bool:
    purpose = (token for token in offer.values if token.governor and token.governor.text == "for")
    return offer.told.shows("reason") or any("#condition" in token.marks for token in purpose)


_GIVES: dict[str, Callable[[Offer], bool]] = {
    "thing": _thing,
    "place": _place,
    "time": _time,
    "clock": _clock,
    "length": _length,
    "frequency": _frequency,
    "number": _number,
    "person": _person,
    "manner": _manner,
    "reason": _reason,
    "identity": lambda _: True,
}


def _is_clock(token: Token) -> bool:
    after_at = token.governor is not None and token.governor.text in ("at", "by", "around", "until", "from")
    return token.text in w.CLOCK_WORDS or bool(_CLOCK.fullmatch(token.text)) or (after_at and NUMBER in token.marks)


def is_time(token: Token) -> bool:
    lasting = token.governor is not None and token.governor.text == "for" and not token.senses
    named = TIME in token.marks or token.text in w.DAY_WORDS or bool(_DATE.fullmatch(token.text))
    return (named and not lasting) or _is_clock(token)
