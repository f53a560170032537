"""The ids that a scope's turns already have, so that a repeated turn is recorded once."""

import msgspec

from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import AnyEvent, TurnRecorded


class TurnIds:
    def __init__(self, known: dict[str, int] | None = None) -> None:
        self._known = known or {}

    def apply(self, event: AnyEvent) -> None:
        said = event.said if isinstance(event, TurnRecorded) else None
        if isinstance(said, Said) and not said.id.startswith(LIVE_ID_PREFIX):
            self._known[said.id] = event.seq

    def seq_of(self, turn_id: str) -> int | None:
        return self._known.get(turn_id)

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self._known)

    @classmethod
    def from_bytes(cls, content: bytes) -> "TurnIds":
        return cls(msgspec.msgpack.decode(content, type=dict[str, int]))
