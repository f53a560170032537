"""Whether a sentence that does not answer a question is still a lead to its answer."""

from collections.abc import Sequence

from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.asked import Asked
from dripstone.handlers.answering.grammar import object_of
from dripstone.handlers.answering.meeting import Concerns
from dripstone.handlers.answering.tokens import Token


def relatedness(asked: Asked, clauses: Sequence[Sequence[Token]], concerns: Concerns, words_in_turn: int) -> int:
    """0 where it is no lead. `words_in_turn` counts those of the whole turn, and of the question that it answers."""
    tokens = [token for clause in clauses for token in clause if token.group == w.CONTENT]
    telling = [need for need in asked.needs if not need.light] or asked.needs
    met = {need: found for need in asked.needs if (found := [t for t in tokens if not need.marks.isdisjoint(t.marks)])}
    theirs = [need for need in telling if any(map(concerns, met.get(need, ())))]
    score = 1 + 4 * len(theirs) + 2 * len(met) + any(concerns(token) == 2 for token in tokens)
    if asked.person is None:
        return score * (2 * len(theirs) > len(telling))
    if not asked.own and (len(telling) > 1 or asked.tense != "present"):
        return score * (words_in_turn > 0)
    if _is_of_another_sort(asked, tokens, met.keys() & {asked.need("kind")}):
        return 0
    if asked.wanted and (verb := asked.need("verb")) in met and all(t.negated != asked.negated for t in met[verb]):
        return score * bool(asked.need("kind") in met and not asked.negated)
    enough = 2 * len(theirs) >= len(telling) or len(theirs) > 1 or asked.need("kind") in theirs
    return score * bool(theirs and enough)


def _is_of_another_sort(asked: Asked, tokens: list[Token], kind_is_met: object) -> bool:
    """To like tea is no lead to which sports one likes, but to like something unknown may be."""
    kind, verb = asked.need("kind"), asked.need("verb")
    if kind is None or kind_is_met or not kind.senses:
        return False
    acts = [token for token in tokens if verb and not verb.marks.isdisjoint(token.marks)]
    objects = [token for token in tokens if not acts or any(object_of(token, act, True) for act in acts)]
    return any(token.senses for token in objects) or not objects
