"""The entries of a vault whose claims are the very ones that a question asks for."""

from itertools import islice
from typing import NamedTuple

from dripstone.events.schema.readings import SELF, Intent, Question
from dripstone.events.schema.turns import EpistemicStatus, Said
from dripstone.handlers.answering.matching import (
    Shelf,
    affirming,
    is_a_value,
    keys_for,
    owners_for,
    shelves_for,
    verdict_on,
)
from dripstone.handlers.rules import connectives as c
from dripstone.projections.answering.past_vault import vault_before
from dripstone.projections.remembered import Remembered
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.vault_index import VaultIndex
from dripstone.projections.shared.knowledge import Knowledge

MOST_CONSIDERED = 12  # from one shelf, newest first: a crowded subject must not slow a turn

# What to tell first of a person.
_OUTLINE = (c.NAME, c.LIVES_IN, "work_as", "work_at")


class Found(NamedTuple):
    filed: VaultIndex
    entries: list[EntryState]
    verdict: bool | None = None
    is_overview: bool = False  # "What do you know about me?"


def find_entries(said: Said, question: Question, knowledge: Knowledge, past: Remembered) -> Found:
    vault, intent = past.state.vault, said.reading.intent
    index = vault.index if past.before is None else vault_before(vault, past.before, question, knowledge.lexicon)
    owners = owners_for(question, said.speaker)
    if not index.entries:
        return Found(index, [])
    if intent is Intent.VERIFICATION:
        return _yes_or_no(question, owners, index)
    entries = _shelved(index, shelves_for(intent, question, owners))
    entries.sort(key=lambda entry: entry.status is not EpistemicStatus.COHERENT)
    is_overview = question.connective is None and question.subject is not None
    if is_overview and question.subject == SELF:
        entries[:0] = _shelved(index, [(owner, SELF, None, each, None) for each in _OUTLINE for owner in owners])
    return Found(index, entries, None, is_overview)


def _shelved(index: VaultIndex, shelves: list[Shelf]) -> list[EntryState]:
    filled = filter(None, map(index.by_shelf.get, shelves))
    return [entry for shelf in filled for entry in islice(reversed(shelf.values()), MOST_CONSIDERED)]


def _yes_or_no(question: Question, owners: list[str], index: VaultIndex) -> Found:
    for asked in keys_for(question, owners):
        stated = (entry for key in affirming(asked) for entry in index.by_key.get(key, ()))
        yes = [entry for entry in stated if entry.status is not EpistemicStatus.FALSIFIED]
        yes = yes or list(islice(reversed(index.by_entailed.get(asked, {}).values()), MOST_CONSIDERED))
        no = list(islice(index.rivals(asked), MOST_CONSIDERED))
        if asked.connective == c.EQUALS and not is_a_value(question):
            no = [entry for entry in no if entry.key.negated]
        if yes and no:  # only hedging keeps these from being contested, so give no verdict
            return Found(index, [yes[0], no[0]])
        if yes or no:
            return Found(index, yes or no, verdict_on(question, bool(yes)))
    return Found(index, [])
