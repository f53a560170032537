"""Everything Dripstone raises on purpose. Messages name the cause and never quote a turn's text."""


class DripstoneError(Exception):
    """The base of all of Dripstone's errors."""


class InputError(DripstoneError, ValueError):
    """Bad input or usage. Nothing was written."""


class RefusedError(DripstoneError):
    """A check said no: a gate, a review rule or a seal."""


class StoreError(DripstoneError):
    """The store cannot be opened or written."""


class DamageError(StoreError):
    """Stored bytes are not what was written."""
