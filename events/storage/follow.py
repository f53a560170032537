"""Waking a follower when the log may have grown."""

import threading
from collections.abc import Iterator
from pathlib import Path

from dripstone.events.errors import StoreError

# watchfiles looks for changes at a fixed step, in milliseconds. A short one costs CPU, so it lasts only while busy.
_BUSY_STEP, _IDLE_STEP = 2, 25
_TIMEOUT = 200
_TIMEOUTS_UNTIL_IDLE = 5


def wakeups(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yield at once, and then at every change or after 200 ms, until `stop` is set.

    Refresh and read at each. A wake-up says nothing about what changed, so none can be missed, even where the system
    reports no changes at all.
    """
    yield
    while not (stop and stop.is_set()):
        quiet = 0
        for changed in _changes(root, _BUSY_STEP, stop):
            yield
            quiet = 0 if changed else quiet + 1
            if quiet == _TIMEOUTS_UNTIL_IDLE:
                break
        for changed in _changes(root, _IDLE_STEP, stop):
            yield
            if changed:
                break


def _changes(root: Path, step: int, stop: threading.Event | None) -> Iterator[bool]:
    from watchfiles import watch

    try:
        for changes in watch(
            Path(root) / "log",
            watch_filter=None,
            step=step,
            debounce=1,
            rust_timeout=_TIMEOUT,
            yield_on_timeout=True,
            stop_event=stop,
            recursive=False,
        ):
            yield bool(changes)
    except OSError as error:
        raise StoreError(f"cannot watch {root}: {error}") from error
