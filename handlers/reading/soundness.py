"""What the grammar can parse, but is no fact worth keeping. Each check is named for what it refuses."""

from dripstone.events.schema.readings import SELF, Claim
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.clauses import Clause
from dripstone.handlers.reading.pronouns import IT
from dripstone.handlers.rules import connectives as c
from dripstone.handlers.rules.lexicon import Lexicon


def _only_supposed(found: Clause) -> bool:
    return found.modal in ("would", "should", "shall", "must", "ought") or (found.modal == "will" and not found.negated)


def _headline(found: Clause) -> bool:
    """ "Permission denied", "upgrade offered by apt"."""
    if not found.bare or found.subject.term == SELF:
        return False
    return found.verb not in m.INTRANSITIVE_VERBS if not found.rest else found.past and found.rest[0].text == "by"


def _about_nobody_in_particular(found: Clause) -> bool:
    placed = found.verb == "be" and len(found.rest) > 2 and found.rest[0].kind == g.PREPOSITION
    return found.subject.term == "person" and not (found.ongoing or found.participle or placed)


def _story_of_the_moment(found: Clause) -> bool:
    """ "I just ran df", "I'm burning the disc"."""
    if found.subject.term != SELF or found.stopped or found.participle or found.verb == "be":
        return False
    if found.ongoing:
        return found.past or found.verb not in m.LASTING_ACTIVITIES
    return (found.past or found.done) and found.verb not in m.LASTING_DEEDS


def _empty_it(found: Clause) -> bool:
    """ "It is raining", "it takes time to learn"."""
    if found.subject.term != IT:
        return False
    said = {found.verb, *(word.text for word in found.rest)}
    return "to" in said or not said.isdisjoint(m.SAID_OF_NOTHING)


_UNSOUND_CLAUSES = (_only_supposed, _headline, _about_nobody_in_particular, _story_of_the_moment, _empty_it)


def is_asserted(found: Clause, lexicon: Lexicon) -> bool:
    if found.subject.vague and found.subject.term not in lexicon.canonical:
        return False
    return not any(check(found) for check in _UNSOUND_CLAUSES)


def _subject_names_nothing(claim: Claim) -> bool:
    subject = claim.subject
    return subject.lstrip("-+").isdigit() or subject in g.NUMBER_WORDS or (len(subject) == 1 and subject not in "xcr")


def _says_nothing(claim: Claim) -> bool:
    if claim.subject == SELF and not claim.object:
        return claim.connective.removeprefix("used_to_") not in m.HABITS
    return claim.subject == claim.object


def _compares_with_nothing(claim: Claim) -> bool:
    return claim.connective in (c.IS, "was") and claim.object in m.RELATIVE_QUALITIES


_UNSOUND_CLAIMS = (_subject_names_nothing, _says_nothing, _compares_with_nothing)


def is_informative(claim: Claim) -> bool:
    return not any(check(claim) for check in _UNSOUND_CLAIMS)
