"""The one way to answer a question. Live turns, cases, the gate's past questions and gaps all come here."""

from collections.abc import Callable

from dripstone.events.schema.readings import Intent, Question, Reading
from dripstone.events.schema.turns import Said
from dripstone.handlers.answering.matching import in_todays_terms
from dripstone.handlers.answering.replies import grounded_reply, ungrounded_reply
from dripstone.projections.answering.grounding import Asking, Grounds, from_corpus, from_packs, from_vault
from dripstone.projections.remembered import Remembered
from dripstone.projections.shared.knowledge import Knowledge


def _own_facts(asking: Asking) -> Grounds | None:
    return from_vault(asking) if asking.question.owner == "speaker" else None


def _stated_in_scope(asking: Asking) -> Grounds | None:
    return from_vault(asking) if asking.question.owner != "speaker" else None


# The first that finds anything gives the answer.
SOURCES: tuple[Callable[[Asking], Grounds | None], ...] = (_own_facts, from_corpus, _stated_in_scope, from_packs)


def answer(said: Said, knowledge: Knowledge, past: Remembered | None = None) -> Grounds:
    """Without a `past`, only shared knowledge answers."""
    if said.reading.question is None:
        return Grounds()
    asking = Asking(said, in_todays_terms(said.reading.question, knowledge.lexicon), knowledge, past)
    return next(filter(None, (source(asking) for source in SOURCES)), Grounds())


def shared_answer(intent: Intent, question: Question, knowledge: Knowledge) -> Grounds:
    """What shared knowledge says to a question that nobody has worded."""
    reading = Reading(intent, question.subject, question.state, question=question)
    return answer(Said("", "", "", "user", "", reading), knowledge)


def reply_to(said: Said, grounds: Grounds) -> str:
    if grounds.source == "none":
        return ungrounded_reply(grounds.citations, said.speaker)
    return grounded_reply(grounds.citations, grounds.verdict, said.speaker)
