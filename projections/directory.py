"""Where each scope's events are in the log, so that a scope can be folded without reading any other."""

from array import array

import msgspec
from msgspec import Struct

from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import AnyEvent, ContentErased, RulesUpgraded, ScopeEvent, TurnRecorded
from dripstone.projections.shared.fold import check_rules


class _Stored(Struct, array_like=True):
    numbers: dict[str, int]
    shared: list[int]
    erasures: list[int]
    turns: int
    erased_turns: int
    previous: bytes
    latest: bytes


class Directory:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}  # a scope has a name while it has a turn that is not erased
        self.shared: list[int] = []
        self.erasures: list[int] = []
        self.turns = 0
        self.erased_turns = 0
        self._previous = array("I", [0])  # by seq: the event before it in its scope
        self._latest = array("I", [0])  # by scope number

    @property
    def position(self) -> int:
        return len(self._previous) - 1

    @property
    def next_number(self) -> int:
        return len(self._latest)

    def apply(self, event: AnyEvent) -> None:
        if not isinstance(event, ScopeEvent):
            self.shared.append(event.seq)
            self._previous.append(0)
            return
        if isinstance(event, RulesUpgraded):
            check_rules(event.rules)
        if event.scope == len(self._latest):
            self._latest.append(0)
        self._previous.append(self._latest[event.scope])
        self._latest[event.scope] = event.seq
        if isinstance(event, TurnRecorded):
            if isinstance(event.said, Said):
                self.turns += 1
                self.numbers[event.said.scope] = event.scope
            else:
                self.erased_turns += 1
        elif isinstance(event, ContentErased):
            self.erasures.append(event.seq)

    def seqs(self, scope: int, after: int = 0) -> list[int]:
        found = []
        seq, previous = self._latest[scope] if scope < len(self._latest) else 0, self._previous
        while seq > after:
            found.append(seq)
            seq = previous[seq]
        found.reverse()
        return found

    def to_bytes(self) -> bytes:
        arrays = self._previous.tobytes(), self._latest.tobytes()
        stored = _Stored(self.numbers, self.shared, self.erasures, self.turns, self.erased_turns, *arrays)
        return msgspec.msgpack.encode(stored)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Directory":
        stored, directory = msgspec.msgpack.decode(content, type=_Stored), cls()
        directory.numbers, directory.shared, directory.erasures = stored.numbers, stored.shared, stored.erasures
        directory.turns, directory.erased_turns = stored.turns, stored.erased_turns
        directory._previous, directory._latest = array("I", stored.previous), array("I", stored.latest)
        return directory
