"""Copying a store's files while others write to it. A copy has `log/` and `objects/`, so it opens as a store.

An erasure changes many segments at once, and a copy with only some of them would not verify. So changed segments are
gathered in `.incoming/`. Once all of them are checked, that folder is renamed `.ready/`, and they are moved into place.
Until the rename the old copy stands, and after it the new one does, wherever the work is interrupted.
"""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from dripstone.events.codec import lines
from dripstone.events.errors import DamageError, InputError, RefusedError, StoreError
from dripstone.events.schema.types import ContentErased
from dripstone.events.storage import disk, objects, verification
from dripstone.events.storage.file_log import FileLog
from dripstone.events.storage.locks import FileLock
from dripstone.events.storage.log import Problem, Progress
from dripstone.events.storage.segments import firsts_among, read_segment, segment_name

_INCOMING, _READY = ".incoming", ".ready"
_DERIVED = ["cache", "torn"]  # left by whoever has opened the copy, and perhaps holding words that are erased since


class Copied(NamedTuple):
    seq: int
    files: int  # that were written
    size: int  # of those, in bytes


def update_copy(log: FileLog, target: Path, progress: Progress | None = None) -> Copied:
    """Make `target` a checked copy of the log as it is now. Only the files that differ are written."""
    _refuse_unfit(log.root, target)
    try:
        disk.make_folder(str(target / "locks"))
        with closing(FileLock(str(target / "locks" / "write"))) as lock:
            lock.acquire()
            _move_into_place(target)
            try:
                copied = _gather_between_erasures(log, target, progress or (lambda done, total: None))
                os.rename(target / _INCOMING, target / _READY)
            finally:
                disk.remove(str(target), [_INCOMING])
            _move_into_place(target)
    except OSError as error:
        raise disk.failure(f"back up to {target}", error) from error
    return copied


def copy_unchecked(source: Path, target: Path) -> None:
    """Copy a store that nobody is writing to, into a new folder."""
    segments = {path.name: path for folder in ("log", _READY) for path in _files(source / folder)}
    if not firsts_among(list(segments)):
        raise InputError(f"there is no backup in {source}")
    for folder, paths in (("log", segments.values()), ("objects", _files(source / "objects"))):
        disk.make_folder(str(target / folder))
        for path in paths:
            disk.replace(str(target / folder / path.name), path.read_bytes())
    if (source / "erasing").exists():  # a copy made by hand, during an erasure that opening it will finish
        disk.replace(str(target / "erasing"), b"")


def is_unused(folder: Path) -> bool:
    """Missing or empty, but for what a file system or a file browser puts there."""
    return not folder.is_file() and all(n.startswith(".") or n == "lost+found" for n in disk.names(str(folder)))


def _refuse_unfit(store: Path, target: Path) -> None:
    if target.resolve().is_relative_to(store.resolve()):
        raise InputError("a backup must be outside the store's own folder")
    if not (is_unused(target) or FileLog.exists(target) or (target / "locks" / "write").exists()):
        raise InputError(f"{target} is not a backup, and is in use for something else: choose a new folder")


def _gather_between_erasures(log: FileLog, target: Path, progress: Progress) -> Copied:
    """An erasure is committed before it blanks anything, so if none has appeared by the end, none was under way."""
    while True:
        head = log.refresh()
        _refuse_other_history(log, head, target)
        copied, problems = _gather(log.root, head, target, progress)
        if not any(isinstance(event, ContentErased) for chunk in log.read(head, log.refresh()) for event in chunk):
            break
    if problems:
        raise DamageError(
            f"the store is damaged, so the backup is left as it was. {problems[0].file}: {problems[0].message}"
        )
    return copied


def _refuse_other_history(log: FileLog, head: int, target: Path) -> None:
    """A backup may be the only copy of events that the store has lost."""
    firsts = firsts_among(disk.names(str(target / "log")))
    if not firsts:
        return
    *whole, _ = read_segment(str(target / "log" / segment_name(firsts[-1]))).rsplit(b"\n", 2)
    last = lines.HEAD.match(whole[-1]) if whole else None
    if not (last and int(last[2]) <= head and log.link(int(last[2])).encode() == lines.link_of(whole[-1])):
        raise RefusedError(
            f"{target} ends with an event that this store does not have. It is another store's backup, or is damaged, "
            "or this store has been cut short or restored. It is left as it was: choose a new folder"
        )


def _gather(source: Path, head: int, target: Path, progress: Progress) -> tuple[Copied, list[Problem]]:
    disk.remove(str(target), [_INCOMING])
    disk.make_folder(str(target / _INCOMING))
    firsts = [first for first in firsts_among(disk.names(str(source / "log"))) if first <= head]
    link, reports, sizes = lines.FIRST_LINK, [], []
    for first, following in zip(firsts, [*firsts[1:], head + 1], strict=True):
        name = segment_name(first)
        content = read_segment(str(source / "log" / name))
        if following > head:  # whatever comes after the head may be a batch in flight
            content = content[: content.find(b"\n", content.find(lines.seq_key(head))) + 1]
        reports.append(verification.verify_content(content, first, link, following - 1))
        link = reports[-1].link.encode()
        if not _holds(target / "log" / name, content):
            sizes.append(_write(target / _INCOMING / name, content))
        progress(following - 1, head)
    # An object is stored before any event names it, so copying them after the log misses none.
    disk.make_folder(str(target / "objects"))
    for path in _files(source / "objects"):
        content = path.read_bytes()
        if objects.seal_of(content) == path.stem and not _holds(target / "objects" / path.name, content):
            sizes.append(_write(target / "objects" / path.name, content))
    missing = verification.object_problems(reports, (), objects.Objects(str(target / "objects")).get)
    lost = [Problem(problem.file, problem.seq, "it is missing, or does not match its seal") for problem in missing]
    return Copied(head, len(sizes), sum(sizes)), verification.chain_report(reports, lost).problems


def _move_into_place(target: Path) -> None:
    disk.make_folder(str(target / "log"))
    for path in _files(target / _READY):
        os.replace(path, target / "log" / path.name)
    disk.sync_folder(str(target / "log"))
    disk.remove(str(target), [*_DERIVED, _READY])


def _write(path: Path, content: bytes) -> int:
    disk.replace(str(path), content)
    if not _holds(path, content):
        raise StoreError(f"{path} does not read back as it was written")
    return len(content)


def _holds(path: Path, content: bytes) -> bool:
    with suppress(FileNotFoundError):
        return path.read_bytes() == content
    return False


def _files(folder: Path) -> list[Path]:
    return [folder / name for name in disk.names(str(folder)) if not name.startswith(".")]
