"""Waking a follower when the log may have grown."""

import threading
from collections.abc import Iterator
from pathlib import Path

from dripstone.events.errors import StoreError


def wakeups(root: Path, stop: threading.Event | None = None) -> Iterator[None]:
    """Yield once the watch is in place, and then at every change or after 100 ms, until `stop` is set.

    Refresh and read at each. A wake-up says nothing about what changed, so none can be missed, even where the system
    reports no changes at all.
    """
    from watchfiles import watch

    try:
        for _ in watch(
            Path(root) / "log",
            watch_filter=None,
            step=2,  # milliseconds between looks: 1 costs about twice the idle CPU, and 3 adds too much delay
            debounce=1,
            rust_timeout=100,
            yield_on_timeout=True,
            stop_event=stop,
            recursive=False,
        ):
            yield
    except OSError as error:
        raise StoreError(f"cannot watch {root}: {error}") from error
