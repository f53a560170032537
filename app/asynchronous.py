"""`AsyncRuntime`: the calls that serve one scope, for a program with an event loop."""

import os
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from dripstone.events.schema.knowledge import RuntimeConfig
from dripstone.runtime import Runtime

P = ParamSpec("P")
R = TypeVar("R")


async def _in_thread(work: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    import asyncio  # slow to import, and whoever awaits has it already

    return await asyncio.to_thread(work, *args, **kwargs)


def _awaited(
    call: Callable[Concatenate[Runtime, P], R],
) -> Callable[Concatenate["AsyncRuntime", P], Coroutine[Any, Any, R]]:
    @wraps(call)
    async def awaited(self: "AsyncRuntime", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await _in_thread(call, self.sync, *args, **kwargs)

    return awaited


class AsyncRuntime:
    """Each call runs in a thread. One that is cancelled still finishes, so give a turn an `id` to retry it safely."""

    def __init__(self, memory: Runtime) -> None:
        self.sync = memory

    @classmethod
    async def open(cls, path: str | os.PathLike[str], config: RuntimeConfig | None = None, **options: Any) -> Self:
        """Takes what `Runtime.open` takes."""
        return cls(await _in_thread(Runtime.open, path, config, **options))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    close = _awaited(Runtime.close)
    observe = _awaited(Runtime.observe)
    chat = _awaited(Runtime.chat)
    ask = _awaited(Runtime.ask)
    context = _awaited(Runtime.context)
    known = _awaited(Runtime.known)
    entries = _awaited(Runtime.entries)
    recall = _awaited(Runtime.recall)
    search = _awaited(Runtime.search)
    turns = _awaited(Runtime.turns)
    forget = _awaited(Runtime.forget)
    feedback = _awaited(Runtime.feedback)
    audit = _awaited(Runtime.audit)
    erase = _awaited(Runtime.erase)
