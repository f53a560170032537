"""The ids that a scope's turns already have, so that a repeated turn is recorded once."""

from zlib import crc32

import msgspec

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import AnyEvent, TurnRecorded

_CHECK_BITS = 32


def text_check(text: str) -> int:
    return crc32(text.encode())


class TurnIds:
    def __init__(self, known: dict[str, int] | None = None) -> None:
        self._known = known or {}  # the seq, above a checksum of the text

    def apply(self, event: AnyEvent) -> None:
        said = event.said if isinstance(event, TurnRecorded) else None
        if isinstance(said, Said) and not said.id.startswith(LIVE_ID_PREFIX):
            self._known[said.id] = event.seq << _CHECK_BITS | text_check(said.text)

    def seq_of(self, turn_id: str) -> int | None:
        found = self._known.get(turn_id)
        return None if found is None else found >> _CHECK_BITS

    def repeat_of(self, turn_id: str, text: str) -> int | None:
        """The seq of the same turn, if it is already recorded."""
        seq = self.seq_of(turn_id)
        if seq is not None and self._known[turn_id] != seq << _CHECK_BITS | text_check(text):
            raise InputError(f"the scope already has a turn with this id and other text (event {seq})")
        return seq

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self._known)

    @classmethod
    def from_bytes(cls, content: bytes) -> "TurnIds":
        return cls(msgspec.msgpack.decode(content, type=dict[str, int]))
