"""Commands that serve a store: to an agent, and to a reviewer's browser."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from dripstone.cli.options import common, open_memory, wants_json
from dripstone.cli.output import emit, hint, say
from dripstone.events.errors import InputError
from dripstone.events.schema.messages import check_text


@contextmanager
def _extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"{error.name} is not installed: add it with `pip install 'dripstone[{name}]'`") from None


@click.command()
@click.option("--scope", required=True, help="The only scope that the agent can reach.")
@common
def mcp(scope: str) -> None:
    """Serve one scope to an agent, over standard input and output."""
    check_text("scope", scope)
    with _extra("mcp"):
        from dripstone.mcp.server import server
    server(open_memory(create=True), scope).run()


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 for any free one.")
@common
def serve(port: int) -> None:
    """Open the reviewers' console, on this machine only."""
    with _extra("web"):
        from dripstone.web.server import Console
    console = Console(open_memory(), port)
    emit({"url": console.link}) if wants_json() else say(console.link)
    hint("Open that link in a browser. Its token is good until Ctrl-C.")
    console.run()
