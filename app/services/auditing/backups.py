"""Backing a store up, and restoring it without bringing erased words back."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import Struct

from dripstone.events.errors import DamageError, InputError
from dripstone.events.storage import disk
from dripstone.events.storage.log import Progress
from dripstone.replay import copying
from dripstone.replay.audit.effects import LoggedEvent
from dripstone.services.auditing import history
from dripstone.services.auditing.erasure_records import Listed, erase_again
from dripstone.services.checks import checked_path
from dripstone.session import Session, open_log
from dripstone.sinks import Clock, system_clock

File = str | os.PathLike[str]
_WORKING = ".restoring"


class Backup(Struct, frozen=True):
    events: int
    files_written: int
    bytes_written: int


class Restored(Struct, frozen=True):
    events: int  # in the backup
    listed: int  # erasures in the list that was given
    erasures: int  # of those, the ones that the backup lacked, which were carried out again
    erased_turns: int


def backup(session: Session, folder: File, *, progress: Progress | None = None) -> Backup:
    """Make `folder` a checked copy of the store, or bring such a copy up to date. Others may go on writing."""
    if session.path is None or session.until is not None:
        raise InputError("only the present of a store on disk can be backed up")
    with closing(open_log(session.path)) as log:
        return Backup(*copying.update_copy(log, _absolute(folder), progress))


def restore(
    backup: File,
    path: File,
    *,
    erasures: File | Iterable[LoggedEvent] = (),
    clock: Clock = system_clock,
    progress: Progress | None = None,
) -> Restored:
    """Make a store at `path` from a backup, which is verified and left unchanged.

    `erasures` is what `Runtime.erasures` gave, or a file of it as JSON. Those that the backup lacks are carried out
    before the store appears.
    """
    source, target = _absolute(backup), _absolute(path)
    if not copying.is_unused(target):
        raise InputError(f"{path} is in use, and a restore overwrites nothing: move it aside, or name a new folder")
    if target.resolve().is_relative_to(source.resolve()):
        raise InputError("the restored store must be outside the backup's folder")
    listed = _listed(erasures)
    try:
        try:
            disk.remove(str(target), [_WORKING])
            copying.copy_unchecked(source, target / _WORKING)
            with closing(Session(target / _WORKING, clock)) as session:
                verified = history.verify(session, progress=progress)
                if not verified.ok:
                    problem = verified.problems[0].replace(str(target / _WORKING), str(source))
                    raise DamageError(f"the backup in {backup} is damaged, so nothing was restored. {problem}")
                redone = erase_again(session, listed)
            for name in ("objects", "log"):  # it is a store only once it has a log
                os.rename(target / _WORKING / name, target / name)
        finally:
            disk.remove(str(target), [_WORKING])
    except OSError as error:
        raise disk.failure(f"restore {backup} to {path}", error) from error
    return Restored(verified.events, len(listed), len(redone), sum(len(event.turns) for event in redone))


def _listed(erasures: File | Iterable[LoggedEvent]) -> list[Listed]:
    from dripstone.importers.records import read_records

    try:
        if isinstance(erasures, str | os.PathLike):
            return read_records(checked_path(erasures), Listed)
        return msgspec.convert(msgspec.to_builtins(list(erasures)), list[Listed])
    except (InputError, msgspec.ValidationError, TypeError) as error:
        raise InputError(f"the list of erasures cannot be read: {error}") from None


def _absolute(path: File) -> Path:
    return checked_path(path).expanduser().absolute()
