"""Attributes and patterns that are worked out when they are first needed."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiling every pattern at import would add a fifth to a cold start, and a turn needs few of them."""
    return re.compile(pattern)


class cached_property(Generic[T]):
    """As in `functools` from Python 3.12 on.

    In 3.11 that holds one lock for all instances, so a gate would hold up a turn, and a forked child could hang on it.
    """

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out = work_out
        self.__doc__ = work_out.__doc__

    def __get__(self, instance: object, owner: object = None) -> T:
        if instance is None:  # read on the class, as by `dataclass` or `help`
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._work_out.__name__] = self._work_out(instance)
        return value
