"""Runs `verify` in the background, since on a large store no page should wait for it."""

import threading

from dripstone.events.errors import DripstoneError
from dripstone.replay.verify.checks import Verification
from dripstone.runtime import Runtime


class Verifier:
    def __init__(self, memory: Runtime) -> None:
        self._memory = memory
        self._busy = threading.Lock()
        self.result: Verification | None = None

    @property
    def running(self) -> bool:
        return self._busy.locked()

    def start(self) -> None:
        if self._busy.acquire(blocking=False):
            self.result = None
            threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self.result = self._memory.verify()
        except DripstoneError as error:
            self.result = Verification(False, 0, "", None, [str(error)], [])
        finally:
            self._busy.release()
