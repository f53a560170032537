"""What every call on a runtime starts with: one thread at a time, and caught up with the log."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from dripstone.events.errors import DripstoneError, InputError, StoreError
from dripstone.events.schema.messages import check_text, instant
from dripstone.projections.store import Store
from dripstone.sinks import Clock


class Access:
    def __init__(self, store: Store, path: Path | None, clock: Clock) -> None:
        self.path = path  # None in memory
        self._store = store
        self._clock = clock
        self._turnstile = threading.RLock()
        self._closed = False

    @contextmanager
    def _reading(self) -> Iterator[Store]:
        with self._turnstile:
            self._check_open()
            try:
                self._store.refresh()
                yield self._store
            except BaseException as error:
                if not isinstance(error, DripstoneError):
                    self._store.forget()  # Ctrl-C may have stopped a view halfway through an event
                raise

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        with self._turnstile:
            self._check_open()
            if self._store.until is not None:
                raise InputError("a view of the past cannot be written to")
            with self._store.writing():
                yield self._store

    def _now(self) -> datetime:
        return instant(self._clock())

    def _check_open(self) -> None:
        if self._closed:
            raise StoreError("this runtime is closed")


def scope_number(store: Store, scope: str) -> int | None:
    check_text("scope", scope)
    return store.directory.numbers.get(scope)


def check_count(name: str, value: int | None) -> None:
    if value is not None and (not isinstance(value, int) or value < 0):
        raise InputError(f"{name} must be a whole number, 0 or more")
