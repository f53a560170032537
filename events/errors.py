"""Everything Dripstone raises on purpose. Messages name the cause and never quote a turn's text.

A message names no command or flag. Where a parameter would help, it gives the Python name in backticks, and each
interface words that in its own way.
"""


class DripstoneError(Exception):
    """The base of all of Dripstone's errors."""


class InputError(DripstoneError, ValueError):
    """Bad input or usage. Nothing was written."""


class NotFoundError(InputError):
    """Nothing has that id or name. `kind` says what was looked for, such as "entry" or "proposal"."""

    def __init__(self, message: str, *, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


class RefusedError(DripstoneError):
    """A check said no: a gate, a review rule or a seal."""


class StoreError(DripstoneError):
    """The store cannot be opened or written."""


class NoStoreError(StoreError):
    """There is no store at the path."""


class DamageError(StoreError):
    """Stored bytes are not what was written."""
