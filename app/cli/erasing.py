"""The command that erases."""

import sys

import click

from dripstone.cli.options import common, open_memory, wants_json
from dripstone.cli.output import emit, hint, say
from dripstone.events.errors import InputError
from dripstone.wording import count, short


@click.command()
@click.option("--scope", required=True)
@click.option("--speaker", help="Only this speaker's turns.")
@click.option("--turn", metavar="ID", help="Only this turn.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@common
def erase(scope: str, speaker: str | None, turn: str | None, yes: bool) -> None:
    """Remove personal content from every file of the store, for good."""
    memory = open_memory()
    if not yes:
        plan = memory.erase(scope=scope, speaker=speaker, turn=turn, dry_run=True)
        extent = f"{count(plan.turns, 'turn')} and {count(plan.answers, 'later answer')}"
        if not sys.stdin.isatty():
            raise InputError(f"this would erase {extent} for good; add --yes to do it")
        click.confirm(f"Erase {extent}, for good?", abort=True, err=True)
    done = memory.erase(scope=scope, speaker=speaker, turn=turn)
    if wants_json():
        emit(done)
    else:
        say(f"Erased {count(done.turns, 'turn')} and {count(done.answers, 'later answer')} (event {done.seq}).")
        say(*(f'  Entry {short(m.entry)} was {m.before} and is {m.after}: {m.speaker}: "{m.text}"' for m in done.moved))
        hint(
            "Backups, files written by a sink or by `replay --out`, and proposed or taught chains are out of its reach."
        )
