"""Views saved as caches, each tied to a place in the log. One that does not fit the log is ignored."""

import sys
from collections.abc import Callable
from typing import TypeVar

import msgspec
from msgspec import Struct

from dripstone.events.errors import DamageError
from dripstone.events.storage.log import Log
from dripstone.projections.shared.fold import RULES_VERSION

# Raise the first number whenever a view's bytes, or the words that search indexes, change.
LAYOUT = f"1/{RULES_VERSION}/{sys.byteorder}"

V = TypeVar("V")


class Snapshot(Struct, array_like=True):
    layout: str
    name: str
    position: int
    link: str
    erasure: int  # the seq of the last erasure before it was taken
    content: memoryview


def save(log: Log, name: str, position: int, link: str, erasure: int, content: bytes) -> None:
    log.put_cache(name, msgspec.msgpack.encode(Snapshot(LAYOUT, name, position, link, erasure, memoryview(content))))


def load(
    log: Log, name: str, head: int, erasure: int | None, link: Callable[[int], str], decode: Callable[[bytes], V]
) -> tuple[V, int] | None:
    """The view and its position. `erasure` is None where the caller will look for later erasures itself."""
    stored = log.get_cache(name)
    if stored is None:
        return None
    try:
        snapshot = msgspec.msgpack.decode(stored, type=Snapshot)
        fits = (snapshot.layout, snapshot.name) == (LAYOUT, name) and erasure in (None, snapshot.erasure)
        if not (fits and 0 < snapshot.position <= head and link(snapshot.position) == snapshot.link):
            return None
        return decode(bytes(snapshot.content)), snapshot.position
    except (msgspec.DecodeError, DamageError):
        return None  # real damage to the log shows when the view is rebuilt from it
