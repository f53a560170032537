"""Answering a recorded question again: with given shared knowledge, and the vault of the question's own time."""

from dripstone.events.schema.readings import Intent, Question
from dripstone.handlers.answering.replies import DONT_KNOW, grounded_reply
from dripstone.projections.answering.grounding import Grounds, ground
from dripstone.projections.answering.past_vault import vault_before
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store


def reground(
    store: Store, seq: int, scope: int, asker: str, intent: Intent, question: Question | None, knowledge: Knowledge
) -> Grounds:
    if question is None:
        return Grounds()
    return ground(
        intent,
        question,
        asker,
        knowledge,
        lambda: vault_before(store.state(scope).vault, seq, question, knowledge.lexicon),
    )


def reply_from(grounds: Grounds, asker: str) -> str:
    return grounded_reply(grounds.citations, grounds.verdict, asker) if grounds.citations else DONT_KNOW
