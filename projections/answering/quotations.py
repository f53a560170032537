"""Sentences that may be related to a question that nothing answers."""

from itertools import islice

from dripstone.events.schema.turns import Citation
from dripstone.handlers.answering.changes import ending_in
from dripstone.handlers.answering.relatedness import FAINT, relatedness
from dripstone.handlers.search.terms import query_terms
from dripstone.projections.answering.recollection import Recollection
from dripstone.projections.answering.sentences import Sentence

MOST_QUOTATIONS = 3
MOST_TURNS = 8  # that are read for them


def related_sentences(recollection: Recollection) -> tuple[Citation, ...]:
    """The best sentence of each of the turns that match best."""
    found_in = (_best_of(recollection, each.ordinal, each.words) for each in recollection.shortlist.best(MOST_TURNS))
    leads = list(islice(filter(None, found_in), MOST_TURNS if recollection.asked.own else MOST_QUOTATIONS))
    if recollection.asked.own:  # these are told apart by what they say, where another's are by what lies around them
        leads.sort(key=lambda lead: -lead[0])
        leads = [lead for lead in leads if not any(_overtakes(recollection, other, lead) for other in leads)]
    strong = [sentence for score, sentence in leads if score > FAINT or recollection.asked.foreign]
    found = {sentence.text: sentence for sentence in strong or [sentence for _, sentence in leads]}
    dated = recollection.asked.wanted in ("time", "length")
    return tuple(sentence.cite(dated=dated) for sentence in islice(found.values(), MOST_QUOTATIONS))


def _best_of(recollection: Recollection, ordinal: int, words: int) -> tuple[int, Sentence] | None:
    sentences = recollection.read([ordinal])
    likely = [each for each in sentences if recollection.bears_on_it(each)] or sentences  # or else it is a reply
    scored = [(score, each) for each in likely if (score := _score(recollection, each, words))]
    return max(scored, key=lambda each: (each[0], len(each[1].terms)), default=None)


def _overtakes(recollection: Recollection, newer: tuple[int, Sentence], older: tuple[int, Sentence]) -> bool:
    (score, sentence), (old_score, old) = newer, older
    if sentence.age <= old.age or recollection.asked.tense in ("past", "former"):
        return False
    changes = sentence.told.shows("replacing") or sentence.told.shows("updating")
    if changes and score >= old_score > FAINT and not sentence.told.shows("adding"):
        return True
    return bool(ending_in(sentence.clauses, frozenset(old.terms), recollection.concerns(sentence)))


def _score(recollection: Recollection, sentence: Sentence, words_in_turn: int) -> int:
    asked = recollection.undated
    if asked.foreign:
        return len(sentence.terms.intersection(query_terms(recollection.text)))
    # Asked of a speaker by a third person, a question is seldom in the words that the speaker used.
    by_context = words_in_turn > 0 and bool(recollection.speakers) and not asked.own
    return relatedness(asked, sentence.clauses, recollection.concerns(sentence), by_context=by_context)
