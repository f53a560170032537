"""Whether a sentence that does not answer a question is still a lead to its answer."""

from collections.abc import Sequence

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked, Need
from dripstone.handlers.answering.meeting import Concerns
from dripstone.handlers.answering.tokens import NAME, Token

FAINT = 1  # it only speaks of the right person


def relatedness(asked: Asked, clauses: Sequence[Sequence[Token]], concerns: Concerns, by_context: bool) -> int:
    """0 where it is no lead. `by_context` says that the turns around it already make it one."""
    tokens = [token for clause in clauses for token in clause if token.group == w.CONTENT]
    telling = [need for need in asked.needs if not need.light] or asked.needs
    met = {need: found for need in asked.needs if (found := [t for t in tokens if _bears_on(t, need)])}
    theirs = [need for need in telling if any(map(concerns, met.get(need, ())))]
    score = 2 + 4 * len(theirs) + 2 * len(met) + any(concerns(token) == 2 for token in tokens)
    if asked.person is None:
        return score * (2 * len(theirs) >= len(telling) > 0)
    if by_context:
        return score
    verb, kind = asked.need("verb"), asked.need("kind")
    if kind and kind.senses and kind not in met and not _may_be_of_the_kind(tokens, met.get(verb, []) if verb else []):
        return 0
    if asked.wanted and verb in met and verb and all(token.negated != asked.negated for token in met[verb]):
        return score * (kind in met and not asked.negated)
    if verb and theirs == [verb] and asked.need("object"):
        return 0  # to like one thing says nothing of another
    if theirs and (
        2 * len(theirs) >= len(telling) or len(theirs) > 1 or kind in theirs or asked.need("object") in theirs
    ):
        return score
    return FAINT * bool(asked.person and any(concerns(token) == 2 for token in tokens))


def _bears_on(token: Token, need: Need) -> bool:
    return not need.marks.isdisjoint(token.marks) or any(name in need.broader for name in token.senses)


def _may_be_of_the_kind(tokens: list[Token], acts: list[Token]) -> bool:
    """To like tea is no lead to which music one likes, but to like something unknown may be."""
    objects = [token for token in tokens if not acts or token.start > acts[0].start]
    unknown = any(NAME in token.marks or not token.word.known for token in objects)
    return bool(acts) and unknown and not any(token.senses for token in objects)
