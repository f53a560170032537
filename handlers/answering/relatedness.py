"""Whether a sentence that does not answer a question is still a lead to its answer."""

from collections.abc import Sequence

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked
from dripstone.handlers.answering.grammar import SELF
from dripstone.handlers.answering.meeting import Concerns
from dripstone.handlers.answering.tokens import MEANING, NAME, Token

FAINT = 1  # it only speaks of the right person, or has one word of many


def relatedness(asked: Asked, clauses: Sequence[Sequence[Token]], concerns: Concerns, *, by_context: bool) -> int:
    """0 where it is no lead. `by_context` says that the turns around it already make it one."""
    tokens = [token for clause in clauses for token in clause if token.group == w.CONTENT]
    telling = [need for need in asked.needs if not need.light] or asked.needs
    marks = {need: need.marks | need.leads for need in asked.needs}
    met = {need: found for need in asked.needs if (found := [token for token in tokens if marks[need] & token.marks])}
    theirs = {need for need in telling if any(map(concerns, met.get(need, ())))}
    of_the_person = any(concerns(token) == 2 for token in tokens)
    score = FAINT + 1 + 4 * len(theirs) + 2 * len(met) + of_the_person
    score += sum(any(need.stem in token.marks for token in found) for need, found in met.items())  # in the very word
    verb, kind, thing = asked.need("verb"), asked.need("kind"), asked.need("object")
    half = 2 * len(theirs) >= len(telling) > 0
    if asked.person is None:
        return score * (half and (len(theirs) > 1 or len(telling) == 1 or kind in theirs))
    if by_context:
        return score
    acts = met.get(verb, []) if verb else []
    says_little = verb is None or verb.light or MEANING + "like" in verb.marks or verb.stem in ("play", "speak")
    if kind and kind.senses and kind not in met and not _may_be_of_the_kind(tokens, acts):
        return FAINT * bool(acts and not says_little and verb in theirs and acts[0].negated == asked.negated)
    if asked.wanted and acts and all(token.negated != asked.negated for token in acts):
        return score * (kind in met and not asked.negated)
    if thing and theirs == {verb}:
        return 0  # to like one thing says nothing of another
    if half or len(theirs) > 1 or kind in theirs or thing in theirs:
        return score
    may_be = kind is not None and kind.senses and any(map(concerns, acts))
    return FAINT * bool(theirs or may_be or (asked.person and (of_the_person or _mentions(tokens, asked.person[-1]))))


def _mentions(tokens: list[Token], person: str) -> bool:
    """For "our baby", "We are expecting a baby" is a lead."""
    return any(person in token.senses and SELF in token.holders for token in tokens)


def _may_be_of_the_kind(tokens: list[Token], acts: list[Token]) -> bool:
    """To like tea is no lead to which music one likes, but to like something unknown may be."""
    objects = [token for token in tokens if acts and token.start > acts[0].start]
    return any(NAME in token.marks for token in objects) and not any(token.senses for token in objects)
