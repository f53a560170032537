"""The part of a vault that a past question could see, rebuilt from its entries' histories instead of by replay."""

from bisect import bisect_left

from msgspec.structs import replace

from dripstone.events.schema.readings import Question
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.vault import Vault
from dripstone.projections.scope.vault_index import VaultIndex


def vault_before(vault: Vault, seq: int, question: Question, lexicon: Lexicon) -> VaultIndex:
    """Entries about the question's terms as they stood just before event `seq`, filed under `lexicon`."""
    index = vault.index
    terms = [term for term in (question.subject or question.object,) if term]
    words = {index.lexicon.name(spelling) for term in terms for spelling in lexicon.spellings(term)}
    rows = sorted({row for word in words for row in index.by_word.get(word, ())})
    return VaultIndex([past for row in rows if (past := _entry_before(vault.entries[row], seq))], lexicon)


def _entry_before(entry: EntryState, seq: int) -> EntryState | None:
    steps = bisect_left(entry.history, seq, key=lambda step: step.seq)
    if not steps:
        return None
    if steps == len(entry.history):
        return entry
    statements = entry.statements[: bisect_left(entry.statements, seq, key=lambda statement: statement.seq)]
    firm = any(not statement.hedged for statement in statements)
    return replace(entry, status=entry.history[steps - 1].status, statements=statements, holders={}, firm=firm)
