"""The base of every stored type. A new field needs a default, so that old events keep their bytes and hashes."""

from msgspec import Struct


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable value whose defaults are left out of its bytes."""
