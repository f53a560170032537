"""Locks between processes. The system frees them when their holder dies, so none is ever stale."""

import os
import sys
import weakref

from dripstone.events import disk

if sys.platform == "win32":
    import msvcrt
    import time

    def _lock(descriptor: int, shared: bool) -> None:
        """msvcrt has no shared lock, and its waiting lock sleeps a second at a time."""
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except PermissionError:
                time.sleep(0.001)

    def _unlock(descriptor: int) -> None:
        try:  # noqa: SIM105
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        except PermissionError:  # it was not held
            pass

else:
    import fcntl

    def _lock(descriptor: int, shared: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


class FileLock:
    """Call `acquire` inside the `try` whose `finally` calls `release`, so that Ctrl-C cannot leave it held."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._descriptor = -1
        self._process = 0  # a forked child must not share its parent's descriptor, which would share the lock
        self._for_writing = False
        self._closer: weakref.finalize[[int], FileLock] | None = None

    def acquire(self, *, shared: bool = False) -> None:
        """A shared lock creates nothing: it raises FileNotFoundError if no writer has made the file."""
        if self._process != os.getpid() or not (shared or self._for_writing):
            self.close()
            self._descriptor = disk.open_file(self.path, os.O_RDONLY if shared else os.O_RDWR | os.O_CREAT)
            self._closer = weakref.finalize(self, os.close, self._descriptor)
            self._closer.atexit = False  # a host's own exit handler may still write
            self._process, self._for_writing = os.getpid(), not shared
        _lock(self._descriptor, shared)

    def release(self) -> None:
        if self._process == os.getpid():
            _unlock(self._descriptor)

    def close(self) -> None:
        self._process = 0
        if self._closer is not None:
            self._closer()
