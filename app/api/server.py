"""The API's process: its socket, and how it stops."""

import signal
import socket
from ipaddress import ip_address

import uvicorn

from dripstone.api.keys import Keys
from dripstone.api.routes import application
from dripstone.events.errors import InputError
from dripstone.runtime import Runtime

_SECONDS_TO_FINISH = 30  # after that, a client that neither sends nor reads is cut off


class Api:
    """It listens from the moment that it is made, so its address works as soon as it is printed."""

    def __init__(self, memory: Runtime, keys: Keys, host: str, port: int) -> None:
        app = application(memory, keys, stopping=lambda: self._server.should_exit)
        config = uvicorn.Config(
            app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
        )
        self._server: uvicorn.Server = uvicorn.Server(config)
        is_ipv6 = ":" in host
        try:
            self._socket = socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
        except (OSError, TypeError) as error:
            raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
        # Connections inherit it. Otherwise each reply's body waits about 40 ms behind its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address, port = self._socket.getsockname()[:2]
        self.url = f"http://[{address}]:{port}" if is_ipv6 else f"http://{address}:{port}"
        self.is_local = ip_address(address).is_loopback
        # Uvicorn raises a signal again once it has stopped, which would end the process before the store is closed.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._server.handle_exit)

    def run(self) -> None:
        """Serve until SIGTERM or Ctrl-C, and then finish the calls under way."""
        self._server.run([self._socket])
