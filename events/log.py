"""What the rest of Dripstone needs from a log. `FileLog` and `MemoryLog` both keep this contract."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from dripstone.events.types import AnyEvent, ContentErased


class Log(Protocol):
    """One object serves one thread at a time. Many objects, in many processes, may share a store."""

    def refresh(self) -> int:
        """Notice what others have committed, and return the last committed seq (0 if none).

        Cheap when nothing changed. Never returns while an erasure is half done.
        """

    def read(self, after: int, until: int) -> Iterator[list[AnyEvent]]:
        """The checked events with `after < seq <= until`, in order, in chunks of bounded size."""

    def fetch(self, seqs: Sequence[int]) -> Iterator[AnyEvent]:
        """The checked events at these ascending seqs, at a cost that does not depend on the log's length."""

    def link(self, seq: int) -> str:
        """The chain's hash at this event. Erasure does not change it."""

    def locked(self) -> AbstractContextManager[None]:
        """Exclude other writers. Inside: `refresh`, decide, then `append` or `erase`."""

    def append(self, events: Sequence[AnyEvent]) -> None:
        """Commit one batch, whole or not at all. It is on disk when this returns."""

    def erase(self, event: ContentErased) -> None:
        """Commit the event, blank what it names, and delete caches and set-aside ends. Safe to interrupt."""

    def put_object(self, content: bytes) -> str:
        """Durably store a pack, split, report or course, and return its seal: its SHA-256 in hex."""

    def get_object(self, seal: str) -> bytes:
        """The object's bytes, checked against the seal."""

    def close(self) -> None: ...
