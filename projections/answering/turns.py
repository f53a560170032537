"""Taking a turn: answer it from the scope as it stands, then fold it."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from dripstone.events.schema.messages import LIVE_ID_PREFIX, Message
from dripstone.events.schema.readings import SELF, Reading
from dripstone.events.schema.turns import Answer, Citation, Said
from dripstone.events.schema.types import AnyEvent, TurnRecorded
from dripstone.handlers.answering.replies import acknowledgement, grounded_reply, ungrounded_reply
from dripstone.projections.answering.grounding import ground
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.search.index import SearchIndex

MOST_QUOTATIONS = 2
LONGEST_QUOTATION = 240  # characters

Quoter = Callable[[Said], tuple[Citation, ...]]


def take_turn(
    state: ScopeState, seq: int, scope: int, message: Message, reading: Reading, quoter: Quoter | None
) -> TurnRecorded:
    """The event to append. With a `quoter` the turn gets a reply; without one it is only observed."""
    state.merge(seq)
    said = Said(
        message.scope,
        message.id or f"{LIVE_ID_PREFIX}{state.data.turns + 1}",
        message.speaker,
        message.role,
        message.text,
        reading,
        message.at,
        message.conversation,
        message.boundary_clean,
    )
    event = TurnRecorded(seq, scope, said, answer_turn(state, said, quoter), "")
    return replace(event, trace=state.fold_turn(event))


def answer_turn(state: ScopeState, said: Said, quoter: Quoter | None) -> Answer | None:
    reading, vault = said.reading, state.vault
    if reading.question is None:
        if quoter is None:
            return None
        heard = said.role == "user" and said.boundary_clean
        withdrawn = heard and reading.retracts and bool(state.would_retract(said.speaker, said.conversation))
        return Answer("none", acknowledgement(reading, heard and bool(reading.claims), withdrawn))
    if quoter is None and said.role != "user":
        return None
    source, citations, verdict = ground(
        reading.intent, reading.question, said.speaker, vault.knowledge, lambda: vault.index
    )
    if quoter is None:
        return Answer(source, None, citations)
    if citations:
        return Answer(source, grounded_reply(citations, verdict, said.speaker), citations)
    quotations = quoter(said)
    return Answer(source, ungrounded_reply(quotations, said.speaker), quotations)


def quote_turns(
    said: Said, state: ScopeState, index: SearchIndex, fetch: Callable[[list[int]], Iterable[AnyEvent]]
) -> tuple[Citation, ...]:
    """The turns that best match a question that no claim answers, less those whose claims have been given up."""
    question = said.reading.question
    speaker = said.speaker if question and question.owner == "speaker" else None
    found = []
    for match in index.quotable(said.text, MOST_QUOTATIONS, speaker=speaker):
        for event in fetch([match.seq]):
            if isinstance(event, TurnRecorded) and isinstance(event.said, Said) and _fits(event.said, said, state):
                text = event.said.text
                text = text if len(text) <= LONGEST_QUOTATION else text[:LONGEST_QUOTATION] + "…"
                found.append(Citation("turn", event.said.id, text, None, event.said.speaker, match.ordinal))
    return tuple(found)


def _fits(said: Said, asking: Said, state: ScopeState) -> bool:
    subjects = {claim.subject for claim in said.reading.claims}
    if asking.reading.subject == SELF and subjects and SELF not in subjects:
        return False  # where my sister lives is no lead to where I do
    entries = (state.vault.entry_of(claim, said.speaker) for claim in said.reading.claims)
    return all(entry and said.speaker in entry.holders and not entry.ruled_false for entry in entries)
