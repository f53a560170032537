"""The command that imports transcripts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from dripstone.cli.advice import with_flags
from dripstone.cli.options import PATH, common, named_columns, open_memory, wants_json
from dripstone.cli.output import emit_all, hint, progress_bar, say
from dripstone.importers.options import FORMATS
from dripstone.services.memory.ingesting import Ingested
from dripstone.wording import count


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--scope", help="The scope of turns that name none. Without it, each conversation gets its own.")
@click.option("--prefix", help="Goes before each scope that the file names, to keep two sources apart.")
@click.option("--format", type=click.Choice(FORMATS), help="Where the content does not show it.")
@click.option("--column", "columns", multiple=True, metavar="FIELD=HEADER", help="Which CSV column holds a field.")
@click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024.")
@click.option("--timezone", metavar="ZONE", help="Of times that have no offset.  [default: UTC]")
@click.option("--encoding", help="Of the text.  [default: UTF-8]")
@click.option("--jobs", type=click.IntRange(1), help="Processes that read a large import.  [default: one a core]")
@common
def ingest(files: tuple[Path, ...], columns: tuple[str, ...], **options: Any) -> None:
    """Import transcripts.

    It reads JSONL, help-desk CSV, OpenAI messages, OpenTelemetry traces, Rasa trackers, and ChatGPT, Claude, ShareGPT
    and Slack exports.
    Nothing is written unless every file is good, and turns that are already there are skipped.
    """
    mapping = named_columns(columns, "text=Body")
    memory = open_memory(create=True)
    try:
        with progress_bar() as progress:
            summaries = memory.ingest(*files, progress=progress, columns=mapping, **options)
    except KeyboardInterrupt:
        hint("Interrupted. Run the same command again to complete the import.")
        raise
    for summary in summaries:
        summary.notes = [with_flags(note) for note in summary.notes]
    if wants_json():
        emit_all(summaries)
        return
    for summary in summaries:
        say(*_describe(summary))
    if any(summary.added for summary in summaries):
        hint("Next: `dripstone gaps` for what went unanswered, or `dripstone vault` for what people stated.")


def _describe(summary: Ingested) -> Iterator[str]:
    added = f"added {count(summary.added, 'turn')}" + f" in {count(summary.scopes, 'scope')}" * bool(summary.added)
    yield f"{summary.file} ({summary.format}): {added}."
    yield from (f"  Skipped {number:,}: {reason}." for reason, number in summary.skipped.items())
    if summary.own_scopes:
        yield (
            f"  {count(summary.own_scopes, 'conversation')} named no scope, and got one "
            + (
                "of its own. --scope NAME chooses it."
                if summary.own_scopes == 1
                else "each. If they are all one person's or team's, --scope NAME imports them into one."
            )
        )
    yield from (f"  {note}" for note in summary.notes)
