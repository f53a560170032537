"""One write to a store. It numbers its events, and none is stored until `commit`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from dripstone.events.schema.types import AnyEvent, ContentErased
from dripstone.projections.store import Store, View

P = ParamSpec("P")
E = TypeVar("E", bound=AnyEvent)


class Transaction:
    """`Session.writing` makes one. It holds the write lock, and `store` shows each event as soon as it is added."""

    def __init__(self, store: Store, clock: Callable[[], datetime]) -> None:
        self.store = store
        self.now = clock

    @property
    def next_seq(self) -> int:
        return self.store.position + 1

    def add(self, make: Callable[Concatenate[int, P], E], /, *args: P.args, **kwargs: P.kwargs) -> E:
        """`make` is an event's type, and is given the next seq before its other fields."""
        event = make(self.next_seq, *args, **kwargs)
        self.store.stage(event)
        return event

    def add_made(self, event: AnyEvent, folded: View | None = None) -> None:
        """Add an event that was made with `next_seq`. `folded` is a view that has seen it already."""
        self.store.stage(event, folded)

    def commit(self) -> None:
        """Store all that has been added, whole or not at all. It is on disk when this returns."""
        if self.store.staged:
            self.store.log.append(self.store.staged)
            self.store.staged = []

    def erase(self, erasures: Sequence[ContentErased]) -> list[ContentErased]:
        """Commit, then number these and carry them out in one pass over the log."""
        self.commit()
        numbered = [replace(erasure, seq=seq) for seq, erasure in enumerate(erasures, self.next_seq)]
        after = ((each.scope, min((*each.turns, *each.answers), default=each.seq) - 1) for each in numbered)
        self.store.log.erase(numbered, [seq for each in after for seq in self.store.directory.newest_first(*each)])
        self.store.refresh()
        return numbered
