"""Sentences that may be related to a question that nothing answers."""

from dripstone.events.schema.turns import Citation
from dripstone.handlers.answering.relatedness import relatedness
from dripstone.handlers.search.terms import query_terms
from dripstone.projections.answering.recollection import Recollection
from dripstone.projections.answering.sentences import Sentence

MOST_QUOTATIONS = 3
MOST_TURNS = 6  # that are read for them


def related_sentences(recollection: Recollection) -> tuple[Citation, ...]:
    """The best sentence of each of the turns that match best."""
    found: dict[str, Sentence] = {}
    for listed in recollection.shortlist.best(MOST_TURNS):
        sentences = recollection.read([listed.ordinal])
        scored = [(_score(recollection, each, listed.words), each) for each in sentences]
        score, best = max(scored, key=lambda each: (each[0], len(each[1].terms)), default=(0, None))
        if score and best:
            found.setdefault(best.text, best)
        if len(found) == MOST_QUOTATIONS:
            break
    dated = recollection.asked.wanted in ("time", "length")
    return tuple(sentence.cite(dated=dated) for sentence in found.values())


def _score(recollection: Recollection, sentence: Sentence, words_in_turn: int) -> int:
    asked = recollection.undated
    if asked.foreign:
        return len(sentence.terms.intersection(query_terms(recollection.text)))
    return relatedness(asked, sentence.clauses, recollection.concerns(sentence), words_in_turn)
