"""The ids of erased turns, which must not be recorded again."""

from collections.abc import Sequence

from dripstone.events.schema.types import ContentErased
from dripstone.handlers.rules.hashing import erased_id


class Tombstones:
    def __init__(self, erasures: Sequence[ContentErased]) -> None:
        self.key = erasures[0].key if erasures else None  # reused, so that a lookup costs one hash
        self._erasure_of = {erased: event.seq for event in erasures for erased in event.ids}

    def __contains__(self, erased: str) -> bool:
        return erased in self._erasure_of

    def erasure_of(self, scope: str, turn_id: str) -> int | None:
        return self._erasure_of.get(erased_id(self.key, scope, turn_id)) if self.key else None
