"""A form that is sent twice, as by a double click, acts once."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from starlette.responses import RedirectResponse, Response

REMEMBERED = 256


class Repeats:
    def __init__(self) -> None:
        self._outcomes: dict[Hashable, asyncio.Task[Response]] = {}

    async def once(self, form: Hashable, act: Callable[[], Coroutine[Any, Any, Response]]) -> Response:
        """The second sender gets the first one's outcome, and waits for it if need be."""
        if form not in self._outcomes:
            self._outcomes[form] = asyncio.create_task(act())
            if len(self._outcomes) > REMEMBERED:
                del self._outcomes[next(iter(self._outcomes))]
        # A browser drops its first request when it sends the second, and the action must go on.
        response = await asyncio.shield(self._outcomes[form])
        if not isinstance(response, RedirectResponse):  # a refusal may be tried again, and its page may quote people
            self._outcomes.pop(form, None)
        return response
