"""The log of a store on disk. docs/durability.md has its promises, and docs/format.md its files.

Three locks order the processes that share a store:

- `write` is held for all of `locked()`.
- `queue` is held while waiting for `write`, so that a writer who lets go cannot take it back ahead of one who waits.
- `commit` is held by a writer from a batch's first byte until it is synced or cut off again. Readers share it while
  they look for the log's end, so they never see a batch in flight, and never wait for a writer who is only deciding.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NoReturn, TypeVar

from dripstone.events.codec import batches, lines
from dripstone.events.codec.erasure import Eraser, check_erasure, traces_blanked
from dripstone.events.errors import DamageError, StoreError
from dripstone.events.schema.types import AnyEvent, ContentErased
from dripstone.events.storage import disk, objects, sealed
from dripstone.events.storage.caches import Caches
from dripstone.events.storage.file_verification import take_snapshot, verify_store
from dripstone.events.storage.locks import FileLock
from dripstone.events.storage.log import ChainReport, Mapper, Progress, check_appendable, check_seqs
from dripstone.events.storage.segments import Segments, Tail, firsts_among

SEGMENT_BYTES = 4_000_000
_MARKER = "erasing"  # while it exists, the erasures at the log's end may be half done
_ROOM = f".room{disk.TEMPORARY}"
_SPARE_BYTES = 1 << 16  # for folder entries and part-filled blocks

T = TypeVar("T")


class FileLog:
    def __init__(
        self,
        root: Path,
        *,
        random_bytes: Callable[[int], bytes],
        report: Callable[..., None],
        segment_bytes: int = SEGMENT_BYTES,
    ) -> None:
        self.root = Path(root).absolute()
        self._random_bytes = random_bytes
        self._report = report
        self._segment_bytes = segment_bytes
        self._segments = Segments(self._path("log"))
        self._objects = objects.Objects(self._path("objects"))
        self._caches = Caches(self._path("cache"))
        self._sealed = sealed.SealedSegments(self._segments, self._caches)
        self._queue_lock = FileLock(self._path("locks", "queue"))
        self._write_lock = FileLock(self._path("locks", "write"))
        self._commit_lock = FileLock(self._path("locks", "commit"))
        self._marker = self._path(_MARKER)
        self._has_folders = False
        self._holding = False
        self._current = False  # holding the lock, and caught up since taking it
        self._erasing = False  # the marker was there at the last scan
        self._failure: StoreError | None = None

    @staticmethod
    def exists(root: Path) -> bool:
        try:
            return bool(firsts_among(disk.names(os.path.join(root, "log"))))
        except OSError as error:
            raise disk.failure(f"read {root}", error) from error

    @property
    def writable(self) -> bool:
        nearest = next(path for path in (self.root / "log", self.root, *self.root.parents) if os.path.exists(path))
        return self._failure is None and os.access(nearest, os.W_OK)

    @property
    def keeps_caches(self) -> bool:
        return self.writable

    def _path(self, *names: str) -> str:
        return os.path.join(self.root, *names)

    # Reading

    def refresh(self) -> int:
        if not self._current:
            try:
                if self._segments.moved():
                    self._between_batches(self._scan)
                if self._erasing:
                    self._see_erasure_through()
            except (OSError, DamageError) as error:
                self._raise_unreadable(error)
            self._current = self._holding
        return self._segments.tail.end.seq

    def _between_batches(self, look: Callable[[], T]) -> T:
        if self._holding:
            return look()
        try:
            try:
                if self._commit_lock.is_replaced():
                    self._commit_lock.close()
                self._commit_lock.acquire(shared=True)
            except (FileNotFoundError, NotADirectoryError):  # a copy that nobody has written to
                known = self._segments.tail
                seen = look()
                if not os.path.exists(self._commit_lock.path):
                    return seen
                self._segments.tail = known  # a writer came meanwhile, so look again
                self._commit_lock.acquire(shared=True)
            return look()
        finally:
            self._commit_lock.release()

    def _scan(self) -> None:
        known, tail = self._segments.tail, self._segments.scan()
        if tail.end.seq > known.end.seq:
            disk.sync_found(tail.path, entry=tail.path != known.path or not known.end.size)
        self._erasing = os.access(self._marker, os.F_OK)
        self._segments.tail = tail

    def _raise_unreadable(self, error: OSError | DamageError) -> NoReturn:
        if isinstance(error, FileNotFoundError):
            error = DamageError(f"{error.filename} is missing")
        if isinstance(error, OSError):
            raise disk.failure(f"read {error.filename or self.root}", error) from error
        self._distrust()
        raise error from None

    def _distrust(self) -> None:
        self._current = False
        self._sealed.distrust()

    def _checked(self, seqs: Sequence[int], found: Iterator[T]) -> Iterator[T]:
        head = self._segments.tail.end.seq
        check_seqs(seqs, self.refresh() if seqs and seqs[-1] > head else head)
        try:
            yield from found
        except (OSError, DamageError) as error:
            self._raise_unreadable(error)

    def read(self, after: int, until: int) -> Iterator[list[AnyEvent]]:
        return self._checked(range(after + 1, until + 1), self._segments.read(after, until))

    def fetch(self, seqs: Sequence[int]) -> Iterator[AnyEvent]:
        return self._checked(seqs, self._segments.fetch(seqs))

    def erasures(self, until: int, after: int = 0) -> list[ContentErased]:
        among = range(after + 1, until + 1)
        seqs = list(self._checked(among, self._segments.erasures(among)))
        return [event for event in self.fetch(seqs) if isinstance(event, ContentErased)]

    def stored_lines(self, seqs: Sequence[int]) -> Iterator[bytes]:
        return self._checked(seqs, self._segments.stored_lines(seqs))

    def link(self, seq: int) -> str:
        end = self._segments.tail.end
        if seq in (0, end.seq):
            return (end.link if seq else lines.FIRST_LINK).decode()
        (line,) = self.stored_lines([seq])
        return lines.link_of(line).decode()

    # Writing

    @contextmanager
    def locked(self) -> Iterator[None]:
        if self._holding:
            raise StoreError("the log is already locked by this object")
        try:
            self._take_write_lock()
            self._holding = True
            self.refresh()
            yield
        finally:
            self._holding = self._current = False
            self._write_lock.release()

    def _take_write_lock(self) -> None:
        try:
            while True:
                if not self._has_folders:
                    self._make_folders()
                self._queue_lock.acquire()
                self._write_lock.acquire()
                if not self._write_lock.is_replaced():
                    return
                self.close()
        except OSError as error:
            raise disk.failure(f"write to {self.root}", error) from error
        finally:
            self._queue_lock.release()

    def _make_folders(self) -> None:
        if not (os.path.exists(self._commit_lock.path) and os.path.exists(self._segments.folder)):
            for folder in (str(self.root), self._segments.folder, self._path("locks")):
                disk.make_folder(folder)
            os.close(disk.open_file(self._commit_lock.path, os.O_RDWR | os.O_CREAT))
        self._has_folders = True

    def append(self, events: Sequence[AnyEvent]) -> None:
        check_appendable(events)
        plain = self._prepare(events)
        if events:
            try:
                self._commit(plain, len(events))
            except OSError as error:
                self._fail(error)

    def _prepare(self, events: Sequence[AnyEvent]) -> bytes:
        """All that can refuse a write before it starts."""
        if not self._holding:
            raise StoreError("the log must be locked to be written")
        self._refuse_after_failure()
        plain = lines.encode(events, self.refresh())
        try:
            self._sealed.check()
        except (OSError, DamageError) as error:
            self._raise_unreadable(error)
        return plain

    def _refuse_after_failure(self) -> None:
        if self._failure is not None:
            raise StoreError(f"an earlier write failed ({self._failure}); open the store again to go on writing")

    def _fail(self, error: OSError, doing: str = "write to") -> NoReturn:
        self._failure = disk.failure(f"{doing} {self.root}", error)
        raise self._failure from error

    def _commit(self, plain: bytes, count: int) -> None:
        self._current = False
        self._mend_end()
        before = self._segments.tail
        firsts, path, end, _ = before
        if not firsts or end.size >= self._segment_bytes:
            first = end.seq + 1
            firsts, path, end = (*firsts, first), self._segments.path(first), batches.segment_start(first, end.link)
        batch, after = batches.new_batch(end, plain, count, self._random_bytes)
        try:
            self._commit_lock.acquire()
            stamp = disk.append(path, batch, end.size)
        finally:
            self._commit_lock.release()
        self._segments.tail = Tail(firsts, path, after, stamp)
        self._current = True
        if before.firsts and path != before.path:
            self._sealed.seal(before)

    def start_segment(self) -> None:
        self._prepare([])
        try:
            self._mend_end()
            tail = self._segments.tail
            if tail.end.size:
                disk.append(self._segments.path(tail.end.seq + 1), b"", 0)
                self._scan()
        except OSError as error:
            self._fail(error)

    def _mend_end(self) -> None:
        tail = self._segments.tail
        if tail.torn_bytes > 0:
            self._set_aside_torn_end()
        elif tail.torn_bytes:
            self._segments.tail = tail._replace(stamp=disk.append(tail.path, b"\n", tail.end.size - 1))

    def _set_aside_torn_end(self) -> None:
        tail = self._segments.tail
        torn = disk.read(tail.path, tail.end.size)
        kept = self._path("torn", f"{tail.end.seq + 1:012}-{objects.seal_of(torn)[:8]}.torn")
        disk.make_folder(self._path("torn"))
        disk.replace(kept, torn)
        try:
            self._commit_lock.acquire()
            disk.cut(tail.path, tail.end.size)
        finally:
            self._commit_lock.release()
        self._segments.tail = tail._replace(stamp=disk.stamp(tail.path))
        self._report("torn_end_set_aside", file=kept, bytes=len(torn))

    # Erasing

    def erase(self, events: Sequence[ContentErased], reached: Iterable[int] | None = None) -> None:
        plain = self._prepare(events)
        for event in events:
            check_erasure(event, self.fetch)
        try:  # Damage or a full disk, met after the commit, would leave the erasure stuck halfway.
            indexes = self._segments_reached(events, reached)
            largest = max((len(self._segments.load(index)) for index in indexes), default=0)
        except (OSError, DamageError) as error:
            self._raise_unreadable(error)
        try:  # The batch is written, and may then be copied with its segment. A blank can be longer than its part.
            disk.reserve(self._path("log", _ROOM), largest + largest // 16 + 2 * len(plain) + _SPARE_BYTES)
        except OSError as error:
            raise disk.failure(f"make room for the erasure, so nothing was erased, in {self.root}", error) from error
        try:
            os.close(disk.open_file(self._marker, os.O_WRONLY | os.O_CREAT))
            disk.sync_folder(str(self.root))
            self._erasing = True
            disk.remove(self._segments.folder, [_ROOM])
            self._commit(plain, len(events))
        except OSError as error:
            self._fail(error)
        finally:
            self._current = False
        self._finish_erasure(events, indexes)
        self.refresh()

    def _segments_reached(self, erasures: Sequence[ContentErased], seqs: Iterable[int] | None = None) -> list[int]:
        if seqs is not None:
            return sorted(set(map(self._segments.index_of, seqs)))
        return sorted({index for erasure in erasures for index in self._segments.indexes(traces_blanked(erasure))})

    def _see_erasure_through(self) -> None:
        """Every writer does this before it appends, so half-done erasures are always the log's last events."""
        newest_first = (next(self._segments.fetch([seq])) for seq in range(self._segments.tail.end.seq, 0, -1))
        last = takewhile(lambda event: isinstance(event, ContentErased), newest_first)
        erasures = [event for event in last if isinstance(event, ContentErased)]
        if not self._holding:
            if erasures:
                self._wait_for_eraser()
        elif os.access(self._marker, os.F_OK):
            self._refuse_after_failure()
            self._finish_erasure(erasures, self._segments_reached(erasures))
        self._erasing = False

    def _finish_erasure(self, erasures: Sequence[ContentErased], indexes: list[int]) -> None:
        try:
            self._blank(erasures, indexes)
            disk.remove(str(self.root), [_MARKER])
        except OSError as error:
            self._fail(error, "finish an erasure, which the next command takes up, in")
        self._scan()

    def _wait_for_eraser(self) -> None:
        if self.writable:
            with self.locked():  # which takes over from an eraser that has died
                return
        try:
            with suppress(FileNotFoundError):
                self._write_lock.acquire(shared=True)
            if os.access(self._marker, os.F_OK):
                raise StoreError(f"an erasure in {self.root} is unfinished: open the store where it can be written")
        finally:
            self._write_lock.release()

    def _blank(self, erasures: Sequence[ContentErased], indexes: list[int]) -> None:
        if erasures:
            self._caches.erase({erasure.scope for erasure in erasures})
            disk.remove(self._path("torn"), disk.names(self._path("torn")))
        folder = self._segments.folder
        disk.remove(folder, [name for name in disk.names(folder) if name.endswith(disk.TEMPORARY)])
        eraser = Eraser(erasures)
        # Newest first: a reader who meets a blanked turn then finds the traces after it blanked as well.
        for index in reversed(indexes):
            if content := eraser.rewrite(self._segments.load(index)):
                disk.replace(self._segments.path(self._segments.tail.firsts[index]), content)

    # Objects and caches

    def put_object(self, content: bytes) -> str:
        self._refuse_after_failure()
        try:
            return self._objects.put(content)
        except OSError as error:
            self._fail(error)

    def get_object(self, seal: str) -> bytes:
        return self._objects.get(seal)

    def get_cache(self, name: str) -> bytes | None:
        return self._caches.get(name)

    def put_cache(self, name: str, content: bytes) -> None:
        self._caches.put(name, content)

    def drop_cache(self, name: str) -> None:
        self._caches.drop(name)

    def cache_names(self) -> list[str]:
        return [name for name in self._caches.names() if name != sealed.CACHE]

    # Verifying

    def verify(self, progress: Progress | None = None, map: Mapper = map) -> ChainReport:
        with suppress(DamageError):  # which is found again below, with all the rest
            self.refresh()
        try:
            snapshot = self._between_batches(lambda: take_snapshot(self._segments.folder, self._marker))
            result = verify_store(snapshot, self._objects, self._erasures_after, progress, map)
        except OSError as error:
            self._raise_unreadable(error)
        if result.problems:
            self._distrust()
        return result

    def _erasures_after(self, seq: int) -> list[ContentErased]:
        try:
            return self.erasures(self.refresh(), seq)
        except DamageError:
            return []

    def close(self) -> None:
        self._has_folders = False
        for lock in (self._queue_lock, self._write_lock, self._commit_lock):
            lock.close()
