"""What a search index holds, and its bytes: flat arrays that load without parsing and that numpy can view."""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

import msgspec

from dripstone.events.errors import DamageError
from dripstone.handlers.search_terms import TERMS_VERSION

VERSION = f"1 {sys.byteorder} {TERMS_VERSION}"


class Postings(dict[str, "array[int]"]):
    """For each term, the ordinals of the turns that hold it, ascending.

    Saved terms stay in their sorted bytes until they are used, so loading does not grow with the vocabulary.
    Indexing by a term adds it; `find` does not.
    """

    def __init__(self, parts: list[memoryview] | None = None) -> None:
        no_ends = memoryview(array("Q", [0])).cast("B")
        names, name_ends, self._ordinals, ordinal_ends = parts or [memoryview(b""), no_ends] * 2
        self._names, self._name_ends, self._ordinal_ends = bytes(names), name_ends.cast("Q"), ordinal_ends.cast("Q")
        self._saved = range(len(self._name_ends) - 1)

    def __missing__(self, term: str) -> "array[int]":
        return self.find(term) or self.setdefault(term, array("I"))

    def find(self, term: str) -> "array[int] | None":
        ordinals = self.get(term)
        if ordinals is None and self._saved:
            name = term.encode()
            place = bisect_left(self._saved, name, key=self._name)
            if place in self._saved and self._name(place) == name:
                ordinals = self[term] = array("I")
                ordinals.frombytes(self._saved_ordinals(place))
        return ordinals

    def parts(self) -> Iterator[bytes]:
        merged: dict[bytes, bytes | memoryview] = {self._name(at): self._saved_ordinals(at) for at in self._saved}
        merged.update((term.encode(), ordinals.tobytes()) for term, ordinals in self.items())
        names = sorted(merged)
        for pieces in (names, [merged[name] for name in names]):
            yield b"".join(pieces)
            yield array("Q", accumulate(map(len, pieces), initial=0)).tobytes()

    def _name(self, place: int) -> bytes:
        return self._names[self._name_ends[place] : self._name_ends[place + 1]]

    def _saved_ordinals(self, place: int) -> memoryview:
        return self._ordinals[self._ordinal_ends[place] : self._ordinal_ends[place + 1]]


class _Saved(msgspec.Struct, array_like=True):
    version: str
    speakers: list[str]
    conversation: str
    columns: list[memoryview]
    postings: list[memoryview]


class Turns:
    """One value for each turn in each column, by ordinal. Ordinal 0 is no turn."""

    def __init__(self) -> None:
        self.seqs = array("Q", [0])
        self.times = array("q", [0])  # microseconds since 1970
        self.speakers = array("I", [0])
        self.sittings = array("I", [0])  # the same for consecutive turns of one conversation with no long pause
        self.lengths = array("B", [0])
        self.flags = array("B", [0])
        self.speaker_numbers: dict[str, int] = {}  # from 1
        self.conversation = ""  # of the last turn
        self.postings = Postings()

    def __len__(self) -> int:
        return len(self.seqs) - 1

    def _columns(self) -> tuple["array[int]", ...]:
        return self.seqs, self.times, self.speakers, self.sittings, self.lengths, self.flags

    def to_bytes(self) -> bytes:
        columns = [memoryview(column.tobytes()) for column in self._columns()]
        postings = list(map(memoryview, self.postings.parts()))
        return msgspec.msgpack.encode(_Saved(VERSION, list(self.speaker_numbers), self.conversation, columns, postings))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Turns":
        turns = cls()
        try:
            saved = msgspec.msgpack.decode(data, type=_Saved)
            if saved.version != VERSION:
                raise DamageError("the search index was saved by another version and must be rebuilt")
            for column, values in zip(turns._columns(), saved.columns, strict=True):
                column.pop()
                column.frombytes(values)
            turns.postings = Postings(saved.postings)
        except (ValueError, TypeError, msgspec.DecodeError):
            raise DamageError("the search index is damaged and must be rebuilt") from None
        turns.speaker_numbers = {speaker: number for number, speaker in enumerate(saved.speakers, 1)}
        turns.conversation = saved.conversation
        return turns
