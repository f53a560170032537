"""What an erasure blanks, and the rewriting of a segment's bytes. Nothing here does I/O."""

import re
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256

from dripstone.events.codec import batches, lines
from dripstone.events.errors import InputError
from dripstone.events.schema.types import AnyEvent, ContentErased, TurnRecorded

_IN_A_SCOPE = re.compile(rb'","seq":([0-9]+),"scope":([0-9]+),')


def traces_blanked(erasure: ContentErased) -> range:
    """The seqs between which the scope's traces go. No other part that it blanks lies outside them."""
    return range(min((*erasure.turns, *erasure.answers), default=erasure.seq), erasure.seq)


def check_erasure(erasure: ContentErased, fetch: Callable[[Sequence[int]], Iterable[AnyEvent]]) -> None:
    """Refuse an erasure that `verify` would later find at odds with the log."""
    turns, user_turns = set(erasure.turns), set(erasure.user_turns)
    if not user_turns <= turns:
        raise InputError("an erasure's user turns must be among its turns")
    for event in fetch(sorted({*turns, *erasure.answers})):
        if not isinstance(event, TurnRecorded) or event.scope != erasure.scope:
            raise InputError(f"event {event.seq} is not a turn of the scope that is being erased")
        if event.seq not in turns or isinstance(event.said, str):
            continue
        if (event.said.role == "user") != (event.seq in user_turns):
            raise InputError(f"the erasure mistakes whether a user said event {event.seq}")


class Eraser:
    def __init__(self, erasures: Sequence[ContentErased]) -> None:
        self._reaches: dict[int, list[range]] = {}
        for erasure in erasures:
            self._reaches.setdefault(erasure.scope, []).append(traces_blanked(erasure))
        self._turns = {seq for erasure in erasures for seq in erasure.turns}
        self._user_turns = {seq for erasure in erasures for seq in erasure.user_turns}
        self._answers = self._turns.union(*(erasure.answers for erasure in erasures))

    def rewrite(self, content: bytes) -> bytes | None:
        """A checked segment with its parts blanked and its commit marks made anew, or None if nothing changes."""
        pieces, copied = [], 0
        for found in _IN_A_SCOPE.finditer(content):
            reaches = self._reaches.get(int(found[2]))
            if reaches is None or not any(int(found[1]) in reach for reach in reaches):
                continue
            start, stop = content.rfind(b"\n", 0, found.start()) + 1, content.index(lines.LINK_KEY, found.end())
            body = content[start:stop]
            if (blanked := self._blank(int(found[1]), body)) != body:
                pieces += [content[copied:start], blanked]
                copied = stop
        return _marked_anew(b"".join([*pieces, content[copied:]])) if pieces else None

    def _blank(self, seq: int, body: bytes) -> bytes:
        envelope, said, answer, trace = lines.split_parts(body)
        if seq in self._turns:
            said = lines.blanked_user_turn(said) if seq in self._user_turns else lines.blanked(said)
        if seq in self._answers:
            answer = lines.blanked(answer)
        return lines.join_parts(envelope, said, answer, lines.blanked(trace))


def _marked_anew(content: bytes) -> bytes:
    hasher, pieces, start = sha256(), [], 0
    while (mark := content.find(lines.COMMIT_KEY, start)) >= 0:
        batch = content[start:mark]
        hasher.update(batch)
        pieces += [batch, batches.commit_mark(hasher)]
        start = mark + batches.MARK_BYTES
    return b"".join(pieces)
