"""Who may use the console: a browser on this machine that has the token, from the console's own pages."""

import secrets
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

COOKIE = "dripstone-token"
HOSTS = ("127.0.0.1", "localhost")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",  # erasure cannot reach a browser's cache
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Cookies ignore ports. So that no other local server is sent the token, its cookie has a path nobody can guess."""

    def __init__(self, token: str, root: str) -> None:
        self._token, self._root = token, root

    async def __call__(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._intercept(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _intercept(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name, _, port = host.partition(":")
        if name not in HOSTS or not (port or "80").isdigit():
            return PlainTextResponse("The console answers only to 127.0.0.1 and localhost.", 403)
        if origin != f"http://{host}" and (origin is not None or request.method not in ("GET", "HEAD")):
            return PlainTextResponse("That request did not come from the console's own pages.", 403)
        if request.method == "GET" and self._is_token(request.query_params.get("token", "")):
            response = RedirectResponse(f"{self._root}/", 303)  # which takes the token out of the address bar
            response.set_cookie(COOKIE, self._token, path=self._root, httponly=True, samesite="lax")
            return response
        if not self._is_token(request.cookies.get(COOKIE, "")):
            return PlainTextResponse("Open the link that `dripstone serve` printed when it started.", 401)
        return None

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._token.encode())
