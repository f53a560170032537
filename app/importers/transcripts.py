"""Transcripts in any known format, as a stream of checked messages."""

import re
from collections.abc import Iterator
from pathlib import Path

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import Message, check_text
from dripstone.importers.files.jsonstream import is_json, json_records
from dripstone.importers.files.sources import Fault, Source, blamed_on, file_source, in_sequence, is_bundle, open_bundle
from dripstone.importers.files.tables import check_fields
from dripstone.importers.options import FORMATS, ImportOptions, Tally
from dripstone.importers.turns.chats import ChatReader, chat_format
from dripstone.importers.turns.flat import csv_rows, native_rows
from dripstone.importers.turns.naming import Namer
from dripstone.importers.turns.rows import FIELDS, Rows
from dripstone.importers.turns.slack import day_files, slack_rows

__all__ = ["FORMATS", "ImportOptions", "Tally", "read_transcript"]

CONVERSATIONS_FILE = re.compile(r"conversations(-\d+)?", re.IGNORECASE)


def read_transcript(path: Path, options: ImportOptions, tally: Tally) -> Iterator[tuple[str, Message]]:
    """Each turn of a file, folder or archive with its place there, such as "line 12". Every message has an id."""
    _check_options(options)
    message_from = Namer(options, tally, reread=lambda: _rows(path, options, Tally())).message
    with blamed_on(path):
        for place, row in _rows(path, options, tally):
            try:
                message = message_from(row)
            except Fault:  # found further on, and already placed
                raise
            except InputError as error:
                raise Fault(place, error) from None
            yield place, message
    tally.fraction = 1.0


def _check_options(options: ImportOptions) -> None:
    if options.scope is not None:
        check_text("scope", options.scope)
    if options.format not in (None, *FORMATS):
        raise InputError(f"{options.format!r} is not a format; choose from {', '.join(FORMATS)}")
    check_fields(options.columns, FIELDS)


def _rows(path: Path, options: ImportOptions, tally: Tally) -> Rows:
    if is_bundle(path):
        return _bundle_rows(path, options, tally)
    source = file_source(path, options.encoding)
    if not source.opening():
        tally.format = options.format or "native"
        tally.note("The file is empty.")
        return iter(())
    tally.format = options.format or _recognise(source)
    if tally.format == "slack":
        raise InputError("a Slack export is read whole; give its zip archive or its folder")
    if tally.format == "csv":
        return csv_rows(source, options, tally)
    if tally.format == "native":
        return native_rows(source, options, tally)
    tally.format = ""  # the conversations themselves tell, even from inside a wrapper
    return ChatReader(options, tally).rows(source)


def _recognise(source: Source) -> str:
    if not is_json(source):
        return "csv"
    _, first = next(json_records(source), (0, None))
    if isinstance(first, dict) and first.get("type") == "message" and "ts" in first:
        return "slack"
    return chat_format(first) or "native"


def _bundle_rows(path: Path, options: ImportOptions, tally: Tally) -> Rows:
    with open_bundle(path, options.encoding) as members:
        chats = {name: source for name, source in members.items() if CONVERSATIONS_FILE.fullmatch(name.stem)}
        if chats and options.format != "slack":
            reader = ChatReader(options, tally)
            for name, source in in_sequence(chats, tally):
                with blamed_on(name):
                    yield from ((f"{name}, {place}", row) for place, row in reader.rows(source))
        elif day_files(members) and options.format in (None, "slack"):
            tally.format = "slack"
            yield from slack_rows(members, tally)
        else:
            raise InputError(
                "not a ChatGPT, Claude or Slack export: it has no conversations.json and no <channel>/<date>.json; "
                "name other transcripts one by one, and save a spreadsheet as CSV"
            )
