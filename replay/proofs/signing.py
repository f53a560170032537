"""A signer's file: the private key on its first line, and then the size and root of each tree that it has signed.

The record is in the key's own file so that it cannot be left behind when the key is moved. Lines are only ever
added, so no failed write can lose the key.
"""

import os
import re
from base64 import b64decode
from pathlib import Path

from dripstone.events.errors import InputError, RefusedError
from dripstone.events.storage import disk
from dripstone.events.storage.file_log import FileLog
from dripstone.events.storage.locks import FileLock
from dripstone.replay.proofs.merkle import Tree
from dripstone.replay.proofs.notes import SignerKey, base64

_SIGNED = re.compile(rb"([1-9][0-9]{0,17}) ([A-Za-z0-9+/]{43}=)")
_LONGEST_KEY = 1_000  # bytes


def write_key(name: str, file: Path) -> str:
    """Make a signer, and return its verifier key."""
    key, path = SignerKey(name, os.urandom(32)), _outside_stores(file)
    try:
        os.close(disk.open_file(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
        disk.append(path, f"{key.secret()}\n".encode(), 0)
    except FileExistsError:
        raise InputError(f"{file} exists already, and a key is never overwritten: choose a new file") from None
    except OSError as error:
        raise disk.failure(f"write {file}", error) from error
    return str(key.verifier)


class Signer:
    """Holds the file's lock while it is open, so that two processes cannot each sign a different next tree."""

    def __init__(self, file: Path) -> None:
        self._path = _outside_stores(file)
        self._lock = FileLock(self._path)
        try:
            first_line = disk.read(self._path, size=_LONGEST_KEY).partition(b"\n")[0]
            self._key = SignerKey.parse(first_line.decode(errors="replace").strip())
        except OSError as error:
            raise disk.failure(f"read {file}", error) from error
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        self.verifier = self._key.verifier

    def __enter__(self) -> "Signer":
        try:
            self._lock.acquire()
        except OSError as error:
            raise disk.failure(f"write to {self._path}, where a signer records what it has signed", error) from error
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def sign(self, tree: Tree) -> str:
        """A signed checkpoint. Raises `RefusedError` unless the tree extends the last one that this key signed."""
        content = disk.read(self._path)
        whole, _, torn = content.rpartition(b"\n")
        size, root = self._last_signed(whole.split(b"\n")[1:])
        if size > tree.size:
            raise RefusedError(
                f"this key has signed a log of {size:,} events, and this one has {tree.size:,}: "
                "it was cut short or restored, or it is another store, which needs a key of its own"
            )
        if size and tree.root(size) != root:
            raise RefusedError(
                f"the first {size:,} events are not those that this key has signed: "
                "the log was rewritten or restored, or it is another store, which needs a key of its own"
            )
        if size < tree.size:
            try:
                if whole and torn:  # an interrupted record, whose signature was never given out
                    disk.cut(self._path, len(whole) + 1)
                line = "\n" * (not whole) + f"{tree.size} {base64(tree.root())}\n"
                disk.append(self._path, line.encode(), os.path.getsize(self._path))
            except OSError as error:
                raise disk.failure(f"write to {self._path}", error) from error
        return self._key.sign(tree.size, tree.root())

    def _last_signed(self, record: list[bytes]) -> tuple[int, bytes]:
        last = next(filter(None, map(bytes.strip, reversed(record))), None)
        if last is None:
            return 0, b""
        if (found := _SIGNED.fullmatch(last)) is None:
            raise RefusedError(f"the last line of {self._path} is damaged, so what this key has signed is not known")
        return int(found[1]), b64decode(found[2])


def _outside_stores(file: Path) -> str:
    path = file.expanduser().resolve()
    if store := next((folder for folder in path.parents if _is_store(folder)), None):
        raise InputError(f"a signer's key must be kept outside the store {store}, or a copy of the store could sign")
    return str(path)


def _is_store(folder: Path) -> bool:
    return os.access(folder / "log", os.R_OK) and FileLog.exists(folder)
