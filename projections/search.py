"""Full-text search over one scope's turns. It is a cache, outside the digest, and keeps no text."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from dripstone.events.messages import instant
from dripstone.events.turns import Role
from dripstone.events.types import AnyEvent, TurnRecorded
from dripstone.handlers.search_terms import content, query_terms, turn_terms
from dripstone.projections.search_storage import Turns

ROLE_FLAGS = {"user": 1, "assistant": 2, "tool": 4}
QUOTABLE = 8
NO_TIME = -(2**62)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Match(NamedTuple):
    seq: int
    ordinal: int
    score: float


class SearchIndex:
    def __init__(self) -> None:
        self._turns = Turns()

    def to_bytes(self) -> bytes:
        return self._turns.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "SearchIndex":
        """Raises DamageError if the bytes are not an index of this version; rebuild it then."""
        index = cls()
        index._turns = Turns.from_bytes(data)
        return index

    def apply(self, event: AnyEvent) -> None:
        if not isinstance(event, TurnRecorded):
            return
        turns, said = self._turns, event.said
        ordinal = len(turns.seqs)
        time, speaker, flags, terms = NO_TIME, 0, 0, set()
        if not isinstance(said, str):
            terms = turn_terms(said.text)
            speaker = turns.speaker_numbers.setdefault(said.speaker, len(turns.speaker_numbers) + 1)
            flags = ROLE_FLAGS[said.role]
            if said.role == "user" and said.boundary_clean and said.reading.question is None:
                flags |= QUOTABLE
            if said.at:
                time = (instant(said.at) - _EPOCH) // _MICROSECOND
        for term in terms:
            turns.postings[term].append(ordinal)
        turns.seqs.append(event.seq)
        turns.times.append(time)
        turns.speakers.append(speaker)
        turns.sittings.append(0)
        turns.lengths.append(min(255, len(terms)))
        turns.flags.append(flags)

    def search(
        self,
        text: str,
        top_k: int,
        *,
        speaker: str | None = None,
        role: Role | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[Match]:
        import numpy as np

        turns, terms = self._turns, query_terms(text)
        scores = np.zeros(len(turns) + 1)
        for term in content(terms) or terms:
            if found := turns.postings.find(term):
                scores[np.array(found)] += (16 * len(turns) // len(found)).bit_length() - 4
        if speaker is not None:
            scores *= np.array(turns.speakers) == turns.speaker_numbers.get(speaker, -1)
        if role is not None:
            scores *= np.array(turns.flags) & ROLE_FLAGS[role] > 0
        times = np.array(turns.times)
        if since:
            scores *= times >= (instant(since) - _EPOCH) // _MICROSECOND
        if until:
            scores *= (times != NO_TIME) & (times <= (instant(until) - _EPOCH) // _MICROSECOND)
        best = (-scores).argsort(kind="stable")[: max(0, top_k)].tolist()
        return [Match(turns.seqs[at], at, float(scores[at])) for at in best if scores[at]]

    def quotable(self, text: str, limit: int, *, speaker: str | None = None) -> list[Match]:
        turns, terms = self._turns, content(query_terms(text))[:16]
        lists = sorted(filter(None, map(turns.postings.find, terms)), key=len)
        needed = len(terms) // 2 + 1
        who = None if speaker is None else turns.speaker_numbers.get(speaker, -1)
        candidates: set[int] = set()
        for ordinals in lists[: max(0, len(lists) - needed + 1)]:
            newest = reversed(ordinals[-512:])
            candidates.update(
                islice((at for at in newest if turns.flags[at] & QUOTABLE and who in (None, turns.speakers[at])), 32)
            )
        counted = [(sum(o[bisect_left(o, at, hi=len(o) - 1)] == at for o in lists), at) for at in candidates]
        best = sorted(counted, reverse=True)[: max(0, limit)]
        return [Match(turns.seqs[at], at, count / len(terms)) for count, at in best if count >= needed]
