"""Whether a later sentence overtakes an earlier one. The vault settles this for claims; these rules cover the rest."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked
from dripstone.handlers.answering.grammar import is_modifier, object_of
from dripstone.handlers.answering.meeting import Concerns, Meeting, meeting
from dripstone.handlers.answering.tokens import MEANING, NAME, TIME, Token
from dripstone.handlers.answering.told import Told


def gives_way(asked: Asked, older: Meeting, newer: Meeting, newer_told: Told) -> bool:
    """Both answer the question, and have one speaker."""
    if asked.tense in ("past", "former") or newer_told.shows("adding"):
        return False
    if asked.wanted is None:
        return older.denies != newer.denies
    if newer.denies:
        return not newer.values or not newer.values.isdisjoint(older.values)
    kind = asked.need("kind")
    only_one = asked.wanted != "thing" or (kind is not None and not asked.several)
    return newer_told.shows("replacing") or (newer_told.shows("updating") and (only_one or asked.wanted == "number"))


def tells_of_a_new_one(asked: Asked, clauses: Iterable[Sequence[Token]], concerns: Concerns) -> bool:
    """Whether it says only that the thing asked about has changed: "I got a new job!"."""
    need = asked.need("kind") or asked.need("verb")
    if need is None or MEANING + "job" in need.marks or asked.several or asked.wanted is None:
        return False
    return any(
        new.text == "new" and need.marks & thing.marks and concerns(thing) == 2 and not (thing.mood or thing.negated)
        for clause in clauses
        for at, (new, thing) in enumerate(pairwise(clause), 1)
        if not is_modifier(clause, at) and thing.governor and thing.governor.marks & {"~have", "~start", "find"}
    )


def changes_it(asked: Asked, told: Told, concerns: Concerns) -> bool:
    """Whether it gives a new value under a shorter name: "the deadline moved to May", of "my thesis deadline"."""
    head = asked.need("kind") or next((need for need in reversed(asked.needs) if not need.light), None)
    if head is None or asked.wanted is None or len(asked.needs) == 1 or not told.shows("replacing"):
        return False
    first = [token for token in told.clauses[0] if token.group == w.CONTENT][:2]
    bare = len(first) == 2 and bool(head.marks & first[0].marks) and first[1].verb
    return bare and meeting(replace(asked, needs=[head]), list(told.tokens()), told, concerns) is not None


def ending_in(clauses: Iterable[Sequence[Token]], things: frozenset[str], concerns: Concerns) -> bool | None:
    """True if a clause says that one of these things is over, False if one may say so, and else None."""
    for clause in clauses:
        named = [token for token in clause if token.word.stem in things and not token.verb]
        mentions = [token for token in named if concerns(token) or (token.text,) in token.holders]
        for cue in clause if mentions else ():
            if not (cue.means("ended") or cue.means("left")) or cue.mood in ("wish", "future"):
                continue
            if cue.negated and cue.verb:
                continue
            if ended := [token for token in mentions if _ends(cue, token, clause)]:
                return cue.means("ended") or (ended[0].governor is None and NAME in ended[0].marks)
    return None


def _ends(cue: Token, thing: Token, clause: Sequence[Token]) -> bool:
    """Reads "I sold the van" and "the trip is cancelled"."""
    if thing.governor is None:
        objects = (each for each in clause if each.governor is cue and each.group == w.CONTENT and each.word.noun)
        return (cue.word.form == "past" or cue.group == w.BE) and all(
            TIME in each.marks or each.means("relative") for each in objects
        )
    phrasal = thing.governor.text in ("up", "of", "off", "away", "with") or thing.governor.word.form == "ing"
    return object_of(thing, cue, phrasal)
