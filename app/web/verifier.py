"""Runs `verify` in the background, since on a large store no page should wait for it."""

import threading
from datetime import UTC, datetime
from typing import NamedTuple

from dripstone.events.errors import DripstoneError
from dripstone.runtime import Runtime


class Verdict(NamedTuple):
    at: datetime  # when the check began, as it vouches for nothing later
    events: int
    problems: list[str]
    notes: list[str]


class Verifier:
    def __init__(self, memory: Runtime) -> None:
        self._memory = memory
        self._busy = threading.Lock()
        self._checked: Verdict | None = None
        self._damage: Verdict | None = None

    @property
    def running(self) -> bool:
        return self._busy.locked()

    @property
    def verdict(self) -> Verdict | None:
        """Damage that a page has met outranks a check that passed before it."""
        return self._checked if self._checked and self._checked.problems else self._damage or self._checked

    def start(self) -> None:
        if self._busy.acquire(blocking=False):
            self._checked = self._damage = None
            threading.Thread(target=self._run, daemon=True).start()

    def met(self, damage: DripstoneError) -> None:
        self._damage = self._damage or Verdict(datetime.now(UTC), 0, [str(damage)], [])

    def _run(self) -> None:
        began = datetime.now(UTC)
        try:
            result = self._memory.verify()
            self._checked = Verdict(began, result.events, result.problems, result.notes)
        except DripstoneError as error:
            self._checked = Verdict(began, 0, [str(error)], [])
        finally:
            self._busy.release()
