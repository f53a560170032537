"""Files that may be deleted at any time. Each starts with a checksum, so that a damaged one counts as missing.

A cache's name says whose words it may hold, so that an erasure need delete no others:

    kind-12, kind-12.345   scope 12's alone
    _kind                  nobody's
    any other name         everybody's
"""

import os
import re
from contextlib import suppress
from hashlib import sha256

from dripstone.events.errors import InputError
from dripstone.events.storage import disk

_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,99}")
_OF_A_SCOPE = re.compile(r"[a-z_]+-([0-9]+)(?:\.[0-9]+)?")
_CHECKSUM_BYTES = 32

ALL_SCOPES = 0


def scope_of(name: str) -> int | None:
    """Whose words a cache may hold: a scope's number, `ALL_SCOPES`, or None for nobody's."""
    if name.startswith("_"):
        return None
    return int(found[1]) if (found := _OF_A_SCOPE.fullmatch(name)) else ALL_SCOPES


def _checksum(name: str, content: bytes) -> bytes:
    hasher = sha256(name.encode() + b"\n")  # a cache under another's name is not believed either
    hasher.update(content)
    return hasher.digest()


class Caches:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def _path(self, name: str) -> str:
        if not _NAME.fullmatch(name):
            raise InputError("a cache's name may hold only lower-case letters, digits, '-', '_' and '.'")
        return os.path.join(self.folder, name)

    def get(self, name: str) -> bytes | None:
        try:
            stored = disk.read(self._path(name))
        except OSError:
            return None
        content = stored[_CHECKSUM_BYTES:]
        return content if stored[:_CHECKSUM_BYTES] == _checksum(name, content) else None

    def put(self, name: str, content: bytes) -> None:
        with suppress(OSError):
            if not os.path.isdir(self.folder):
                os.mkdir(self.folder, 0o700)
            disk.replace(self._path(name), _checksum(name, content) + content, durable=False)

    def drop(self, name: str) -> None:
        with suppress(OSError):
            os.unlink(self._path(name))

    def erase(self, scopes: set[int]) -> None:
        """Durably delete all that may hold these scopes' words, half-written files among them."""
        doomed = {ALL_SCOPES, *scopes}
        disk.remove(self.folder, [name for name in disk.names(self.folder) if scope_of(name) in doomed])

    def names(self) -> list[str]:
        return [name for name in disk.names(self.folder) if _NAME.fullmatch(name)]
