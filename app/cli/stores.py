"""Commands about a store as a whole."""

import click
from msgspec.structs import asdict, replace

from dripstone.cli.options import common, open_memory, query, store_path, wants_json
from dripstone.cli.output import emit, emit_all, hint, say
from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import RuntimeConfig
from dripstone.events.storage.file_log import FileLog
from dripstone.runtime import Runtime
from dripstone.wording import count

PROMOTION_OFF = "off (`dripstone config --promotion` turns it on)"
NO_TURNS = "No turns yet. Add some with `dripstone ingest FILE` or `dripstone chat`."


@click.command()
@click.option("--promotion", is_flag=True, help="Let what nobody contradicts settle as COHERENT.")
@click.option("--pack", "packs", multiple=True, metavar="NAME", help="Add a shipped pack, or a glossary file.")
@click.option("--starter/--no-starter", default=True, help="With or without the pack and chains about servers.")
@common
def init(promotion: bool, packs: tuple[str, ...], starter: bool) -> None:
    """Create a store."""
    path = store_path()
    if FileLog.exists(path):
        raise InputError(f"there is already a store at {path}; `dripstone config` changes its settings")
    with Runtime.open(path, RuntimeConfig(vault_promotion_enabled=promotion), packs=packs, starter=starter) as memory:
        names = [pack.name for pack in memory.packs()]
    if wants_json():
        emit({"store": str(path), "packs": names, "vault_promotion_enabled": promotion})
    else:
        say(f"Created {path} with the packs {', '.join(names)}. Promotion is {_on(promotion)}.")
        hint("Next: `dripstone ingest FILE`, or `dripstone chat`.")


@click.command()
@click.argument("name", required=False, metavar="[NAME", type=click.Choice(RuntimeConfig.__struct_fields__))
@click.argument("value", required=False, metavar="on|off]", type=bool)
@click.option("--promotion/--no-promotion", default=None, help="Short for vault_promotion_enabled on|off.")
@query
def config(name: str | None, value: bool | None, promotion: bool | None) -> None:
    """Show the settings, or change one.

    A change reaches each scope at its next user turn.
    """
    if name and value is None:
        raise InputError(f"say whether to turn it on or off: dripstone config {name} on")
    memory = open_memory()
    changes = {key: on for key, on in (("vault_promotion_enabled", promotion), (name, value)) if key and on is not None}
    memory.configure(replace(memory.config, **changes))
    settings = asdict(memory.config)
    if wants_json():
        emit(settings)
    else:
        say(*(f"{key:26}{_on(on)}" for key, on in settings.items()))


@click.command()
@query
def status() -> None:
    """Count what the store holds."""
    memory = open_memory()
    now, (answered, requests) = memory.status(), memory.answered_share()
    if wants_json():
        emit({**asdict(now), "settings": asdict(now.settings), "requests": requests, "answered": answered})
        return
    say(
        f"Store       {store_path()}, {count(now.events, 'event')}",
        f"Turns       {now.turns:,} in {count(now.scopes, 'scope')}",
        f"Requests    {requests:,}"
        + f", {answered / max(requests, 1):.0%} answered (`dripstone coverage`)" * bool(requests),
        f"Vault       {', '.join(f'{number:,} {status}' for status, number in now.entries.items())}",
        f"Promotion   {'on' if now.settings.vault_promotion_enabled else PROMOTION_OFF}",
        f"Candidates  {now.candidates:,}",
        f"Proposals   {now.pending_proposals:,} pending",
        f"Corpus      {count(now.articles, 'article')}, {count(now.chains, 'chain')}",
        f"Packs       {', '.join(now.packs)}",
    )
    if now.erasures:
        say(f"Erasures    {now.erasures:,}, of {count(now.erased_turns, 'turn')}")
    elif not now.turns:
        hint(NO_TURNS)


@click.command()
@query
def scopes() -> None:
    """List the scopes."""
    names = open_memory().scopes()
    if wants_json():
        emit_all({"scope": name} for name in names)
    elif names:
        say(*names)
    else:
        hint(NO_TURNS)


def _on(setting: bool) -> str:
    return "on" if setting else "off"
