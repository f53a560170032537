"""Commands that serve a store: to an agent, to other programs over HTTP, and to a reviewer's browser."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from dripstone.api.keys import Key, Keys
from dripstone.cli.options import common, open_memory, wants_json
from dripstone.cli.output import emit, emit_all, hint, say, table
from dripstone.events.errors import InputError
from dripstone.events.schema.messages import check_text
from dripstone.runtime import Runtime
from dripstone.sinks import system_clock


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
    server(open_memory(create=True), lambda _: scope).run()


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


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8766, show_default=True, help="0 for any free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@common
def api(port: int, host: str) -> None:
    """Serve many scopes over HTTP and MCP, to whoever has a key."""
    check_text("host", host)  # an empty one would mean every address
    with _extra("api"):
        from dripstone.api.server import Api
    memory = open_memory(create=True)
    server = Api(memory, _keys(memory), host, port)
    emit({"url": server.url}) if wants_json() else say(server.url)
    hint("Each call needs a key, which `dripstone key add` makes. Ctrl-C stops the server.")
    if not server.is_local:
        hint("Other machines can reach this address, and nothing is encrypted: put a proxy with TLS in front.")
    server.run()


@click.group()
@common
def key() -> None:
    """Make, list and revoke the keys of `dripstone api`."""


@key.command("add")
@click.argument("name")
@click.option("--scope", help="The only scope that the key reaches.")
@click.option("--all-scopes", is_flag=True, help="For your own back end: each call names its scope.")
@common
def add_key(name: str, scope: str | None, all_scopes: bool) -> None:
    """Make a key. It is printed once, and only its hash is stored."""
    if (scope is not None) == all_scopes:
        raise InputError("give either --scope or --all-scopes")
    secret = _keys(open_memory(create=True)).add(Key(name, scope, system_clock().replace(microsecond=0)))
    emit({"name": name, "scope": scope, "key": secret}) if wants_json() else say(secret)
    hint("Keep it now: it cannot be shown again.")


@key.command("list")
@common
def list_keys() -> None:
    """List the keys by name."""
    keys = _keys(open_memory()).all()
    if wants_json():
        emit_all(keys)
        return
    rows = ((each.name, each.scope or "(all scopes)", f"{each.created:%Y-%m-%d}") for each in keys)
    table(("name", "scope", "created"), rows, "No keys. `dripstone key add NAME --scope S` makes one.")


@key.command("revoke")
@click.argument("name")
@common
def revoke_key(name: str) -> None:
    """Stop a key from working, at once."""
    _keys(open_memory()).revoke(name)
    emit({"name": name, "revoked": True}) if wants_json() else say(f"Revoked {name}.")


def _keys(memory: Runtime) -> Keys:
    assert memory.path
    return Keys(memory.path)
