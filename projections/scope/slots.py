"""The entries that compete for a single-valued place, such as "the timeout is ...".

Any number of people may give other values. Filing them by who holds them, and how firmly, lets a new statement look
at a few of them instead of all.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator

from dripstone.events.schema.turns import EpistemicStatus
from dripstone.handlers.rules.conflict import Slot
from dripstone.projections.scope.entries import EntryState


class Slots:
    def __init__(self, filed: Iterable[tuple[Slot, EntryState]]) -> None:
        self._held: dict[tuple[Slot, str], dict[int, EntryState]] = {}
        self._firm: dict[Slot, list[tuple[int, EntryState]]] = {}  # in order of revival
        self._firm_since: dict[int, int] = {}  # by entry: where it stands in that order
        for slot, entry in filed:
            self.update(slot, entry, entry.holders)

    def update(self, slot: Slot, entry: EntryState, speakers: Iterable[str] = ()) -> None:
        """Call it when the entry's standing has changed, or where these speakers stand on it."""
        for speaker in speakers:
            if speaker in entry.holders:
                self._held.setdefault((slot, speaker), {})[entry.index] = entry
            else:
                self._held.get((slot, speaker), {}).pop(entry.index, None)
        if (since := self._firm_since.pop(entry.index, None)) is not None:
            del self._firm[slot][bisect_left(self._firm[slot], (since,))]
        if entry.firm and entry.status is not EpistemicStatus.FALSIFIED:
            self._firm_since[entry.index] = entry.revived
            insort(self._firm.setdefault(slot, []), (entry.revived, entry))

    def held_by(self, slot: Slot, speaker: str) -> list[EntryState]:
        """The standing entries that the speaker holds, in order of revival."""
        held = self._held.get((slot, speaker), {}).values()
        standing = (entry for entry in held if entry.status is not EpistemicStatus.FALSIFIED)
        return sorted(standing, key=lambda entry: entry.revived)

    def firm(self, slot: Slot) -> Iterator[EntryState]:
        """The standing entries that somebody holds without a hedge, in order of revival."""
        return (entry for _, entry in self._firm.get(slot, ()))
