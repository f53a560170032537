"""The one way to answer a turn. Live turns, cases, the gate's past questions and gaps all come here."""

from collections.abc import Callable
from functools import partial

from dripstone.events.schema.readings import Intent, Question, Reading
from dripstone.events.schema.turns import Said
from dripstone.handlers.answering.matching import in_todays_terms
from dripstone.handlers.answering.replies import article_reply, grounded_reply, ungrounded_reply
from dripstone.projections.answering.articles import match_articles, suggested_articles, sure_article
from dripstone.projections.answering.grounding import Asking, Effort, Grounds, from_corpus, from_packs, from_vault
from dripstone.projections.answering.quotations import related_sentences
from dripstone.projections.remembered import Remembered
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store

_UNWORDED = Question()  # stands for the question of a turn in which the reader found none


def _own_facts(asking: Asking) -> Grounds | None:
    """Only entries: a sentence that the reader made nothing of does not stand in the way of an article."""
    grounds = from_vault(asking) if asking.is_about_the_asker else None
    return grounds if grounds and any(citation.kind == "entry" for citation in grounds.citations) else None


def _article(asking: Asking) -> Grounds | None:
    return sure_article(asking.articles, asking.knowledge)


def _suggestions(asking: Asking) -> Grounds | None:
    return suggested_articles(asking.articles, asking.said, asking.knowledge)


Source = Callable[[Asking], Grounds | None]

# The first that finds anything gives the answer.
SOURCES: tuple[Source, ...] = (
    _own_facts,
    partial(from_packs, protected=True),
    _article,
    partial(from_corpus, shipped=False),
    partial(from_corpus, shipped=True),
    from_vault,
    partial(from_packs, protected=False),
    _suggestions,
)
_WITHOUT_A_QUESTION: tuple[Source, ...] = (_article, _suggestions)


def answer(
    said: Said,
    knowledge: Knowledge,
    past: Remembered | None = None,
    store: Store | None = None,
    *,
    effort: Effort = Effort.SENTENCES,
) -> Grounds:
    """Without a `past`, only shared knowledge answers. Articles need a `store`, which a past may bring."""
    question = said.reading.question
    match = match_articles(said, knowledge, store or (past.store if past else None))
    if question is None and not match.near:
        return Grounds()
    asking = Asking(said, in_todays_terms(question or _UNWORDED, knowledge.lexicon), knowledge, past, match, effort)
    sources = _WITHOUT_A_QUESTION if question is None else SOURCES
    grounds = next(filter(None, (source(asking) for source in sources)), Grounds())
    if effort is Effort.RELATED and question and grounds.source == "none" and asking.recollection:
        return grounds._replace(
            citations=grounds.citations + related_sentences(asking.recollection, asking.remembered.leads)
        )
    return grounds


def shared_answer(intent: Intent, question: Question, knowledge: Knowledge) -> Grounds:
    """What chains and packs say to a question that nobody has worded."""
    reading = Reading(intent, question.subject, question.state, question=question)
    return answer(Said("", "", "", "user", "", reading), knowledge)


def reply_to(said: Said, grounds: Grounds) -> str:
    if grounds.source == "none":
        return ungrounded_reply(grounds.citations, grounds.titles, said.speaker)
    if grounds.titles:
        return article_reply(grounds.citations[0], grounds.titles[0])
    return grounded_reply(grounds.citations, grounds.verdict, said.speaker)
