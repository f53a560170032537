"""The command that shows what a model would be told."""

from typing import Any

import click

from dripstone.cli.options import COUNT, one_scope, open_memory, query, wants_json
from dripstone.cli.output import emit, hint, say
from dripstone.services.memory.context import DEFAULT_BUDGET


@click.command()
@click.argument("text", default="")
@click.option("--scope", help="Needed once the store has several.")
@click.option("--speaker", default="user", show_default=True, help="Whose message it is.")
@click.option("--budget", type=COUNT, default=DEFAULT_BUDGET, show_default=True, help="At most this many characters.")
@click.option("--keyword", "keywords", multiple=True, help="A further word to look for. May be repeated.")
@query
def context(text: str, scope: str | None, **options: Any) -> None:
    """Print what a model should know to answer a message."""
    memory = open_memory()
    block = memory.context(text, scope=one_scope(memory, scope), **options)
    if wants_json():
        emit(block)
    elif block.text:
        say(*block.text.split("\n"))
    else:
        hint("Nothing remembered bears on that, or fits. Check --scope, --speaker and --budget.")
