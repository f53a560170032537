"""The console's wiring: its socket, its routes and its guard."""

import secrets
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from dripstone.events.errors import DripstoneError, InputError, RefusedError
from dripstone.runtime import Runtime
from dripstone.web import actions, pages
from dripstone.web.guard import Guard
from dripstone.web.verifier import Verifier
from dripstone.web.visit import Visit

PAGES = {
    "/": pages.queue,
    "/proposals": pages.proposals,
    "/corpus": pages.corpus,
    "/vault": pages.vault,
    "/conflicts": pages.conflicts,
    "/turns": pages.turns,
    "/audit/{id:path}": pages.audit,
    "/log": pages.log,
    "/log/live": pages.log_live,
}
ACTIONS = {
    "/teach": actions.teach,
    "/propose": actions.propose,
    "/review/{id}": actions.review,
    "/rule/{id}": actions.rule,
    "/verify": actions.verify,
}


def application(memory: Runtime, token: str, root: str) -> Starlette:
    """Every page lies under the path `root`."""
    verifier = Verifier(memory)

    def route(path: str, view: Callable[[Visit], Response], method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            given = await request.form(max_files=0) if method == "POST" else request.query_params
            fields = {name: str(value) for name, value in {**given, **request.path_params}.items()}
            visit = Visit(memory, verifier, fields, request.cookies, root)
            try:
                return await run_in_threadpool(view, visit)
            except DripstoneError as error:
                status = 400 if isinstance(error, InputError) else 409 if isinstance(error, RefusedError) else 500
                return visit.page("error", status, error=error)

        return Route(path, endpoint, methods=[method])

    routes = [
        *(route(path, view, "GET") for path, view in PAGES.items()),
        *(route(path, view, "POST") for path, view in ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"), follow_symlink=True)),
    ]
    return Starlette(
        routes=[Mount(root, routes=routes)], middleware=[Middleware(BaseHTTPMiddleware, dispatch=Guard(token, root))]
    )


class Console:
    """It listens from the moment that it is made, so its link works as soon as it is printed."""

    def __init__(self, memory: Runtime, port: int) -> None:
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise InputError(
                f"cannot listen on port {port} (error {error.errno}): choose another with --port"
            ) from None
        token, port = secrets.token_urlsafe(32), self._socket.getsockname()[1]
        self.link = f"http://127.0.0.1:{port}/?token={token}"
        # An access log would hold the token and what reviewers search for.
        self._config = uvicorn.Config(
            application(memory, token, f"/{secrets.token_urlsafe(12)}"), log_level="warning", access_log=False
        )

    def run(self) -> None:
        uvicorn.Server(self._config).run([self._socket])
