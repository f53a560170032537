"""Files that may be deleted at any time. Each starts with a checksum, so that a damaged one counts as missing."""

import os
import re
from contextlib import suppress
from hashlib import sha256

from dripstone.events.errors import InputError
from dripstone.events.storage import disk

_NAME = re.compile(r"[a-z0-9_][a-z0-9_.-]{0,99}")
_CHECKSUM_BYTES = 32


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

    def names(self) -> list[str]:
        return [name for name in disk.names(self.folder) if _NAME.fullmatch(name)]
