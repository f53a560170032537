"""A segment's bytes as a run of batches: how one is added, where the last one ends, and what is torn or damaged.

Nothing here does I/O, so one parser serves opening, reading, following, erasing and verifying.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from dripstone.events.codec import lines
from dripstone.events.codec.lines import COMMIT_KEY
from dripstone.events.errors import StoreError
from dripstone.events.schema.types import FORMAT_VERSION, AnyEvent

if TYPE_CHECKING:
    from _hashlib import HASH

MARK_BYTES = len(COMMIT_KEY) + 64 + len(b'"}\n')
_MARK_AND_MORE = re.compile(rb',"commit":"[0-9a-f]{64}"\}.')
_BARE_MARK = re.compile(rb',"commit":"[0-9a-f]{64}"\}')
_FORMAT = re.compile(rb'"format": ?([0-9]{1,9})')


class Flaw(Exception):
    """Damage at one event. Whoever knows the file's name makes it a `DamageError` or a `Problem`."""

    def __init__(self, seq: int, message: str) -> None:
        super().__init__(seq, message)
        self.seq = seq
        self.message = message


class Position(NamedTuple):
    """A place in a segment where a batch ends, or where the segment starts."""

    seq: int
    link: bytes
    size: int
    hasher: "HASH"  # of the segment's bytes so far; copied before use


def segment_start(first: int, link: bytes) -> Position:
    return Position(first - 1, link, 0, sha256())


def commit_mark(hasher: "HASH") -> bytes:
    """The end of a batch's last line. The hasher moves past it."""
    mark = b'%b%b"}\n' % (COMMIT_KEY, hasher.hexdigest().encode())
    hasher.update(mark)
    return mark


def new_batch(
    end: Position, plain: bytes, count: int, random_bytes: Callable[[int], bytes]
) -> tuple[bytearray, Position]:
    """The stored bytes for `count` encoded events, and the position after them."""
    batch, link = lines.chain(plain, count, end.link, random_bytes)
    hasher = end.hasher.copy()
    hasher.update(batch)
    batch += commit_mark(hasher)
    return batch, Position(end.seq + count, link, end.size + len(batch), hasher)


def with_final_break(content: bytes) -> bytes:
    """Put back the line break that an editor may strip from a file's end. The batch is whole without it."""
    return content + b"\n" if _BARE_MARK.fullmatch(content[1 - MARK_BYTES :]) else content


def check_line(line: bytes, seq: int, previous: bytes) -> re.Match[bytes]:
    """Check one line against the link before it, and return its ending."""
    head, ending = lines.HEAD.match(line), lines.ending_of(line)
    if head is None or ending is None:
        raise Flaw(seq, "the line is not laid out as an event")
    if int(head[2]) != seq:
        raise Flaw(seq, f"the line in its place has seq {int(head[2])}")
    if lines.link_after(previous, *lines.split_parts(line[: ending.start()])) != ending[1]:
        raise Flaw(seq, "the line does not match its link")
    return ending


def walk(start: Position, content: bytes) -> Iterator[Position]:
    """Check every line and commit mark, and yield the end of each batch.

    What follows the last batch may only be what an interrupted write leaves: sound lines, then part of one.
    """
    seq, link, size, hasher = start.seq, start.link, start.size, start.hasher.copy()
    *whole, partial = content.split(b"\n")
    for line in whole:
        seq += 1
        ending = check_line(line, seq, link)
        link = ending[1]
        size += len(line) + 1
        if ending[2] is None:
            hasher.update(line + b"\n")
            continue
        hasher.update(line[: 1 - MARK_BYTES])
        if commit_mark(hasher)[:-1] != line[1 - MARK_BYTES :]:
            raise Flaw(seq, "the bytes up to its commit mark do not match the mark")
        yield Position(seq, link, size, hasher.copy())
    if _MARK_AND_MORE.search(partial):
        raise Flaw(seq + 1, "the line break after its commit mark is gone")


def last_commit(start: Position, content: bytes) -> Position:
    """Where the last batch of `content` ends. One hash checks all before it; `walk` does the rest, and names flaws."""
    end = _checked_in_bulk(start, content) or start
    if rest := content[end.size - start.size :]:
        for end in walk(end, rest):  # noqa: B007, B020
            pass
    return end


def _checked_in_bulk(start: Position, content: bytes) -> Position | None:
    mark = content.rfind(COMMIT_KEY, 0, content.rfind(b"\n") + 1)
    if mark < 0:
        return None
    hasher = start.hasher.copy()
    hasher.update(memoryview(content)[:mark])
    head = lines.HEAD.match(content, content.rfind(b"\n", 0, mark) + 1)
    if head is None or not content.startswith(commit_mark(hasher), mark):
        return None
    check_line(content[: content.index(b"\n")], start.seq + 1, start.link)  # ties the segment to the one before it
    return Position(int(head[2]), content[mark - 65 : mark - 1], start.size + mark + MARK_BYTES, hasher)


def check_complete(end: Position, size: int, last: int) -> None:
    """A segment that another follows must stop at a commit mark, just before the other's first event."""
    if end.size != size:
        raise Flaw(end.seq + 1, "the file ends in the middle of a batch")
    if end.seq < last:
        raise Flaw(end.seq + 1, f"events {end.seq + 1} to {last} are missing")
    if end.seq > last:
        raise Flaw(last + 1, "the next file starts with this event too")


def decode(content: bytes | memoryview, first: int) -> list[AnyEvent]:
    """The events of checked lines, the first of which has this seq."""
    try:
        events = lines.decoder.decode_lines(content)
    except lines.UNDECODABLE:
        events = [decode_line(line, seq) for seq, line in enumerate(bytes(content).split(b"\n")[:-1], first)]
    if events and events[-1].seq != first + len(events) - 1:
        raise Flaw(first, "the events from here on are not in order")
    return events


def decode_line(line: bytes, seq: int) -> AnyEvent:
    try:
        event = lines.decoder.decode(line)
    except lines.UNDECODABLE:
        raise Flaw(seq, "the line is not an event that this release knows") from None
    if event.seq != seq:
        raise Flaw(seq, f"the line in its place has seq {event.seq}")
    return event


def refuse_newer_format(opening: bytes) -> None:
    """Look at the log's first bytes, and assume nothing else about a later format."""
    line = opening.partition(b"\n")[0]
    found = _FORMAT.search(line)
    if found is None or int(found[1]) <= FORMAT_VERSION:
        return
    for known in range(1, FORMAT_VERSION + 1):
        with suppress(Flaw):  # If the link holds with a known number put back, the number is damage, reported as that.
            check_line(b"%b%d%b" % (line[: found.start(1)], known, line[found.end(1) :]), 1, lines.FIRST_LINK)
            return
    raise StoreError(
        f"the store has format {int(found[1])}, and this release reads format {FORMAT_VERSION}: upgrade Dripstone"
    )
