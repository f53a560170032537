"""Turns that may be related to a question that nothing answers."""

from dripstone.events.schema.readings import SELF
from dripstone.events.schema.turns import Citation, Said
from dripstone.projections.remembered import Remembered
from dripstone.projections.scope.fold import ScopeState

MOST_QUOTATIONS = 2
LONGEST_QUOTATION = 240  # characters


def quote_turns(asking: Said, past: Remembered) -> tuple[Citation, ...]:
    """The turns that best match, less those whose claims have been given up."""
    question = asking.reading.question
    speaker = asking.speaker if question and question.owner == "speaker" else None
    found = []
    for match in past.index.quotable(asking.text, MOST_QUOTATIONS, speaker=speaker):
        if (said := past.said_at(match.seq)) and _fits(said, asking, past.state):
            text = said.text if len(said.text) <= LONGEST_QUOTATION else said.text[:LONGEST_QUOTATION] + "…"
            found.append(Citation("turn", said.id, text, None, said.speaker, match.ordinal))
    return tuple(found)


def _fits(said: Said, asking: Said, state: ScopeState) -> bool:
    subjects = {claim.subject for claim in said.reading.claims}
    if asking.reading.subject == SELF and subjects and SELF not in subjects:
        return False  # where my sister lives is no lead to where I do
    entries = (state.vault.entry_of(claim, said.speaker) for claim in said.reading.claims)
    return all(entry and said.speaker in entry.holders and not entry.ruled_false for entry in entries)
