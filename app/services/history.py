"""The calls of `Runtime` that go back to the log itself: replay, verify and tail."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from dripstone.access import Access, check_count
from dripstone.diagnostics import report
from dripstone.events.errors import InputError
from dripstone.events.storage.file_log import FileLog
from dripstone.events.storage.follow import wakeups
from dripstone.events.storage.log import Log, Progress
from dripstone.replay.audit.effects import LoggedEvent, logged_event
from dripstone.replay.full import Replay, Task, Workers, fold_all, summarise
from dripstone.replay.projection_files import projection_files
from dripstone.replay.verify.checks import Checkpoint, Verification, verify
from dripstone.sinks import private_opener

_TAIL_CHUNK = 1_000


def open_log(path: Path) -> FileLog:
    return FileLog(path, random_bytes=os.urandom, report=report)


class History(Access):
    def replay(
        self,
        *,
        out: str | os.PathLike[str] | None = None,
        reread: bool = False,
        executor: Executor | None = None,
        shares: int = 1,
        progress: Progress | None = None,
    ) -> Replay:
        """Fold from the first event, with no cache. An `executor` runs `shares` parts of it side by side."""
        workers = self._workers(executor, shares)
        with self._reading() as store:
            until, shared = store.position, store.shared
            result = fold_all(store.log, Task(until, with_lines=out is not None, with_reread=reread), workers, progress)
            replay = summarise(result, shared, until)
            files = projection_files((scope.lines for scope in result.scopes), shared) if out is not None else {}
        if out is not None:
            Path(out).mkdir(mode=0o700, parents=True, exist_ok=True)
            for name, content in {**files, "digest": f"{replay.digest}\n".encode()}.items():
                with open(Path(out, name), "wb", opener=private_opener) as file:
                    file.write(content)
        return replay

    def verify(
        self,
        checkpoint: Checkpoint | None = None,
        *,
        executor: Executor | None = None,
        shares: int = 1,
        progress: Progress | None = None,
    ) -> Verification:
        """Check every byte of the log, the versors, the caches, and replay against what the live run recorded."""
        with self._own_log() as log:
            return verify(log, checkpoint, self._workers(executor, shares), progress)

    def checkpoint(self) -> Checkpoint:
        with self._reading() as store:
            return Checkpoint(store.position, store.log.link(store.position))

    def tail(
        self, start: int = 1, *, follow: bool = False, stop: threading.Event | None = None
    ) -> Iterator[LoggedEvent]:
        """Each event from seq `start`, once and in order. With `follow` it waits for more until `stop` is set."""
        check_count("start", start)
        if follow and (self.path is None or self._store.until is not None):
            raise InputError("only the present of a store on disk can be followed")
        start = max(start, 1)
        for _ in wakeups(self.path, stop) if follow and self.path else [None]:
            while True:
                with self._reading() as store:
                    seqs = range(start, min(start + _TAIL_CHUNK, store.position + 1))
                    events = [logged_event(store, event) for event in store.fetch(seqs)]
                start += len(events)
                yield from events
                if len(events) < _TAIL_CHUNK:
                    break

    @contextmanager
    def _own_log(self) -> Iterator[Log]:
        """A long check through its own handle holds up no other thread, and needs nothing derived."""
        self._check_open()
        if self.path is None:
            with self._turnstile:
                yield self._store.log
            return
        log = open_log(self.path)
        try:
            yield log
        finally:
            log.close()

    def _workers(self, executor: Executor | None, shares: int) -> Workers | None:
        if executor is None:
            return None
        if self.path is None or shares < 1:
            raise InputError("an executor needs a store on disk and at least one share")
        opener: Callable[[], Log] = partial(open_log, self.path)
        return Workers(executor.map, shares, opener)
