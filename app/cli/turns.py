"""Commands that record turns, and the one that erases them."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from dripstone.cli.options import PATH, common, one_scope, open_memory, wants_json
from dripstone.cli.output import count, emit, emit_all, hint, progress_bar, say
from dripstone.events.errors import InputError
from dripstone.importers.options import FORMATS
from dripstone.services.ingesting import Ingested


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--scope", help="The scope of turns that name none. Without it, each conversation gets its own.")
@click.option("--format", type=click.Choice(FORMATS), help="Where the content does not show it.")
@click.option("--column", "columns", multiple=True, metavar="FIELD=HEADER", help="Which CSV column holds a field.")
@click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024.")
@click.option("--timezone", metavar="ZONE", help="Of times that have no offset.  [default: UTC]")
@click.option("--encoding", help="Of the text.  [default: UTF-8]")
@common
def ingest(files: tuple[Path, ...], columns: tuple[str, ...], **options: Any) -> None:
    """Import transcripts.

    It reads JSONL, OpenAI messages, CSV, and ChatGPT, Claude, ShareGPT and Slack exports.
    Nothing is written unless every file is good, and turns that are already there are skipped.
    """
    if bad := [column for column in columns if "=" not in column]:
        raise InputError(f"--column takes FIELD=HEADER, such as text=Body, not {bad[0]!r}")
    mapping = dict(column.split("=", 1) for column in columns)
    memory = open_memory(create=True)
    try:
        with progress_bar() as progress:
            summaries = memory.ingest(*files, progress=progress, columns=mapping, **options)
    except KeyboardInterrupt:
        hint("Interrupted. Run the same command again to complete the import.")
        raise
    if wants_json():
        emit_all(summaries)
        return
    for summary in summaries:
        say(*_describe(summary))
    if any(summary.added for summary in summaries):
        hint("Next: `dripstone gaps` for what went unanswered, or `dripstone vault` for what people stated.")


@click.command()
@click.argument("text", required=False)
@click.option("--scope", help="Needed once the store has several.")
@click.option("--speaker", help="Who is talking.  [default: user]")
@click.option("--conversation", help="Groups turns within the scope.")
@click.option("--id", "turn_id", help="Makes sending the same turn twice harmless.")
@common
def chat(
    text: str | None, scope: str | None, speaker: str | None, conversation: str | None, turn_id: str | None
) -> None:
    """Record a turn and answer it. Without TEXT, each line of input is a turn."""
    if turn_id is not None and text is None:
        raise InputError("--id names one turn, so it needs TEXT")
    memory = open_memory(create=True)
    scope = one_scope(memory, scope)
    for line in _typed_lines(scope) if text is None else [text]:
        turn = memory.chat(line, scope=scope, speaker=speaker, conversation=conversation, id=turn_id)
        if wants_json():
            emit(turn)
        else:
            say(turn.reply or "That turn is already recorded, without a reply.")
            sys.stdout.flush()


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
        hint(
            "Backups, files written by a sink or by `replay --out`, and proposed or taught chains are out of its reach."
        )


def _typed_lines(scope: str) -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        hint(f"Scope {scope}. State something or ask something; Ctrl-D ends.")
    while True:
        try:
            line = input("> " if interactive else "")
        except EOFError:
            return
        except UnicodeDecodeError:
            raise InputError(f"the input is not {sys.stdin.encoding} text") from None
        if line.strip():
            yield line.removeprefix("\ufeff").removesuffix("\r")


def _describe(summary: Ingested) -> Iterator[str]:
    added = f"added {count(summary.added, 'turn')}" + f" in {count(summary.scopes, 'scope')}" * bool(summary.added)
    yield f"{summary.file} ({summary.format}): {added}."
    yield from (f"  Skipped {number:,}: {reason}." for reason, number in summary.skipped.items())
    if summary.own_scopes:
        yield (
            f"  {count(summary.own_scopes, 'conversation')} named no scope, so each got its own. "
            "If they are all one person's or team's, --scope NAME imports them into one."
        )
    yield from (f"  {note}" for note in summary.notes)
