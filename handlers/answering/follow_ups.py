"""Later sentences that may change an answer without naming what it is about: "Down to 78 kilos!", "Sorry, 1997"."""

import re
from collections.abc import Iterator, Sequence

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.changes import Change
from dripstone.handlers.answering.grammar import SELF, THING
from dripstone.handlers.answering.tokens import NAME, NUMBER, TIME, Token
from dripstone.handlers.answering.told import Told

MOST_WORDS = 8  # telling ones; a longer sentence has a subject of its own

_DIGITS = re.compile(r"\d+")
_WITH_A_UNIT = re.compile(r"[\d.,]+(mg|mcg|ml|kg|lbs?|cm|km|k)")
_SORTS = ("#weekday", "#month", "#city", "#colour")


def change_by_value(old: Told, new: Told, known: frozenset[str], *, is_next: bool) -> Change:
    """For a sentence that made no claim. `known` are the stems of the question and of its answer.

    Any later one counts if it has another amount in the same unit, or another address. The speaker's very next one
    counts with any value of the same shape, or with nothing but a sign of second thoughts.
    """
    tokens = list(new.tokens())
    telling = [token for token in tokens if token.group == w.CONTENT]
    elsewhere = "me" not in new.marks and any(_is_another_matter(each, known) for each in telling)
    if len(telling) > MOST_WORDS or new.shows("adding") or elsewhere:
        return Change.NONE
    before, after = dict(_shapes(list(old.tokens()), is_next)), dict(_shapes(tokens, is_next))
    differs = any(before[shape] != after[shape] for shape in before.keys() & after.keys())
    rethought = new.shows("rethinking")
    is_event = any(each.verb and each.word.form == "past" and not each.means("have") for each in tokens)
    is_news = new.shows("replacing") or (new.shows("updating") and (not is_event or "me" in new.marks))
    if differs and (rethought or (is_news and not any(each.mood for each in tokens))):
        return Change.REPLACES
    return Change.UNSETTLES if is_next and rethought else Change.NONE


def _is_another_matter(token: Token, known: frozenset[str]) -> bool:
    """Whether it is somebody else, or a thing that the sentence is about and the answer was not."""
    if token.word.stem in known or token.verb or token.marks & {NUMBER, TIME} or token.means("rethinking"):
        return False
    is_somebody_else = not any(holder in (SELF, (THING,)) for holder in token.holders)
    is_subject = token.governor is None and token.word.noun and token.word.known and NAME not in token.marks
    return is_somebody_else or (is_subject and not token.senses and token.text not in w.DAY_WORDS)


def _shapes(tokens: Sequence[Token], is_next: bool) -> Iterator[tuple[str, str]]:
    """The shape of each value, with the value."""
    for at, token in enumerate(tokens):
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        if token.negated:
            continue
        if "@" in token.text:
            yield "address", token.text
        elif unit := _WITH_A_UNIT.fullmatch(token.text):
            yield f"amount of {unit[1]}", token.text
        elif NUMBER in token.marks and after and after.group == w.CONTENT and not after.marks & {NUMBER, TIME}:
            yield f"amount of {after.word.stem}", token.text
        if not is_next:
            continue
        if token.text[0].isdigit():
            yield _DIGITS.sub(lambda digits: "0000" if len(digits[0]) > 3 else "0", token.text), token.text
        yield from ((sort, token.text) for sort in _SORTS if sort in token.marks)
