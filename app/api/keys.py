"""Bearer keys. Each is one file in the store's `keys` folder, which holds its hash and never the key."""

import hashlib
import hmac
import re
import secrets
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError, NotFoundError, RefusedError, StoreError
from dripstone.events.schema.messages import check_text
from dripstone.events.storage import disk
from dripstone.events.storage.locks import FileLock

# A key names its own file, so checking one costs the same however many there are.
_KEY = re.compile(r"dsk_([0-9a-f]{16})_[\w-]{43}", re.ASCII)


class OtherScopeError(RefusedError):
    """The key is good, but not for what was asked."""


class Key(Struct, frozen=True):
    name: str
    scope: str | None  # None for a back end's key, which reaches every scope
    created: datetime

    def scope_for(self, named: object) -> str:
        """The scope of a call made with this key, given the one that the call names, if any."""
        if self.scope is not None:
            if named not in (None, self.scope):
                raise OtherScopeError("this key is for another scope")
            return self.scope
        if not isinstance(named, str):
            raise InputError("this key reaches every scope, so each call must name its scope")
        return named


class _Stored(Struct, frozen=True):
    key: Key
    sha256: str  # a key has 256 random bits, so a slow hash would add nothing


class Keys:
    """Nothing is cached, so a key works, or stops working, at once in every process."""

    def __init__(self, store: Path) -> None:
        self._folder = store / "keys"

    def add(self, key: Key) -> str:
        """Returns the secret, which cannot be shown again."""
        check_text("name", key.name)
        if key.scope is not None:
            check_text("scope", key.scope)
        path = self._path(key.name)
        secret = f"dsk_{path.stem}_{secrets.token_urlsafe(32)}"
        disk.make_folder(str(self._folder))
        lock = FileLock(str(self._folder / "lock"))
        try:
            lock.acquire()
            if path.exists():
                raise InputError(f"there is already a key named {key.name!r}: revoke it, or choose another name")
            disk.replace(str(path), msgspec.json.encode(_Stored(key, _sha256(secret))))
        finally:
            lock.close()
        return secret

    def revoke(self, name: str) -> None:
        check_text("name", name)
        if not (path := self._path(name)).exists():
            raise NotFoundError(f"there is no key named {name!r}", kind="key")
        disk.remove(str(self._folder), [path.name])

    def all(self) -> list[Key]:
        stored = filter(None, map(_read, self._folder.glob("*.json")))
        return sorted((each.key for each in stored), key=lambda key: key.name)

    def find(self, secret: str) -> Key | None:
        parts = _KEY.fullmatch(secret)
        stored = _read(self._folder / f"{parts[1]}.json") if parts else None
        return stored.key if stored and hmac.compare_digest(stored.sha256, _sha256(secret)) else None

    def _path(self, name: str) -> Path:
        return self._folder / f"{_sha256(name)[:16]}.json"


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _read(path: Path) -> _Stored | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Stored)
    except FileNotFoundError:
        return None
    except (OSError, msgspec.DecodeError) as error:
        raise StoreError(f"cannot read the key in {path}: {error}") from None
