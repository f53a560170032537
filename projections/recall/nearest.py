"""Exact recall over one scope's entries."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence

from dripstone.events.schema.turns import EpistemicStatus
from dripstone.handlers.rules.algebra import Versor, claim_versor, query_versor
from dripstone.projections.recall.versors import VersorTable
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.vault import Vault
from dripstone.projections.shared.knowledge import Knowledge

# What `min_status` compares.
LEVELS = {
    EpistemicStatus.FALSIFIED: 0,
    EpistemicStatus.CONTESTED: 1,
    EpistemicStatus.SPECULATIVE: 2,
    EpistemicStatus.COHERENT: 3,
}


_MANY_ROWS = 2_000


def _holds(ascending: Sequence[int], row: int) -> bool:
    return (at := bisect_left(ascending, row)) < len(ascending) and ascending[at] == row


def versor_of(entry: EntryState, moments: Sequence[Knowledge]) -> Versor:
    """A function of the claim and of the packs in force when it was first stated, so it never changes."""
    key = entry.key
    return claim_versor(key.subject, key.connective, key.object, key.negated, key.state, moments[entry.moment].lexicon)


class Recall:
    """Follows a vault, and catches up with it at each query."""

    def __init__(self, vault: Vault, moments: Sequence[Knowledge]) -> None:
        self._vault = vault
        self._moments = moments
        self._table = VersorTable()
        vault.restatused = self._restatused = set[int]()

    def by_terms(self, terms: Sequence[str], top_k: int, min_status: EpistemicStatus) -> list[tuple[EntryState, float]]:
        """Closeness alone is not enough: only entries whose terms relate to the query's are ranked."""
        lexicon, by_word = self._vault.knowledge.lexicon, self._vault.index.by_word
        best: dict[int, float] = {}
        for term in terms:  # one by one, as the mean of two terms may lie near neither
            related = (lexicon.name(term), *lexicon.ancestors(term), *lexicon.descendants(term))
            filed = [by_word[word] for word in related if word in by_word]
            for entry, score in self._among(filed, query_versor([term], lexicon), top_k, min_status):
                best[entry.index] = max(score, best.get(entry.index, score))
        ranked = sorted(best, key=lambda row: (-best[row], row))[:top_k]
        return [(self._vault.entries[row], best[row]) for row in ranked]

    def _among(
        self, filed: "list[array[int]]", query: Versor, top_k: int, min_status: EpistemicStatus
    ) -> list[tuple[EntryState, float]]:
        if sum(map(len, filed)) > _MANY_ROWS:  # the best of all entries are quick to find, and are usually among them
            found = self.by_versor(query, top_k, min_status)
            if all(any(_holds(rows, entry.index) for rows in filed) for entry, _ in found):
                return found
        return self.by_versor(query, top_k, min_status, array("I", b"".join(filed))) if filed else []

    def by_versor(
        self, query: Versor, top_k: int, min_status: EpistemicStatus, rows: Sequence[int] | None = None
    ) -> list[tuple[EntryState, float]]:
        found = self._caught_up().top_k(query, top_k, LEVELS[min_status], rows)
        return [(self._vault.entries[row], score) for row, score in found]

    def versors(self) -> list[Versor]:
        """Each entry's, as recall holds it."""
        return self._caught_up().rows()

    def _caught_up(self) -> VersorTable:
        entries, table = self._vault.entries, self._table
        if new := entries[len(table) :]:
            table.extend((versor_of(entry, self._moments) for entry in new), (LEVELS[entry.status] for entry in new))
        while self._restatused:
            row = self._restatused.pop()
            table.set_level(row, LEVELS[entries[row].status])
        return table
