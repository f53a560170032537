"""Digests and ids. None of them holds a salt, a time of writing or a place in the log."""

import hmac
import json
from functools import lru_cache
from hashlib import sha256

import msgspec

ID_LENGTH = 16
SCOPE_TAG_LENGTH = 4

# MessagePack has one shortest form for each value, where JSON encoders differ in what they escape.
_pack = msgspec.msgpack.Encoder().encode
# The form that the docs promise for what others must be able to hash: candidates and courses.
canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest_of(*parts: object) -> str:
    return sha256(_pack(parts)).hexdigest()


def id_of(*parts: object) -> str:
    return digest_of(*parts)[:ID_LENGTH]


@lru_cache(maxsize=256)
def scope_tag(scope: str) -> str:
    """Starts the id of each of a scope's entries, so that an id leads to its scope without an index."""
    return sha256(scope.encode()).hexdigest()[:SCOPE_TAG_LENGTH]


def erased_id(key: str, scope: str, turn_id: str) -> str:
    """Stands for an erased turn's id. The key makes it useless for matching against any other store."""
    return hmac.digest(key.encode(), _pack((scope, turn_id)), "sha256").hex()[: 2 * ID_LENGTH]
