"""Formats with one turn to a record: native JSONL and CSV."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import astuple

from dripstone.events.errors import InputError
from dripstone.importers.files.jsonstream import decode_line, is_json_lines, placed_records
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.files.tables import HEADER_WITHIN, Table, find_table
from dripstone.importers.options import ImportOptions, Tally
from dripstone.importers.turns.layout import Layout
from dripstone.importers.turns.messages import Json, is_item, item_row
from dripstone.importers.turns.rows import Line, Row, Rows
from dripstone.importers.turns.words import FIELDS

MAX_LAYOUTS = 1_000  # sets of keys whose fields are remembered
REPLY_KEYS = ("comments", "conversations", "replies")
WRAPPERS = ("tickets", "comments", "results", "records", "data")


def native_rows(source: Source, options: ImportOptions, tally: Tally) -> Rows:
    layout_of = lru_cache(MAX_LAYOUTS)(lambda keys: Layout(keys, options.columns))
    for place, record in _native_records(source, options, tally):
        try:
            if type(record) is Line:
                row: Row | None = Row(*astuple(record))
            elif not isinstance(record, dict):
                raise InputError('a turn must be a JSON object, such as {"text": "Hello"}')
            elif is_item(record):
                row = item_row(record, tally)
            elif (layout := layout_of(tuple(record))).columns.has_text or record.keys() & {"content", "tool_calls"}:
                row = layout.row(list(record.values()), tally)
            else:
                raise InputError("text is missing; if it has another key, name that in `columns`, as text=KEY")
        except InputError as error:
            raise Fault(place, error) from None
        if row is not None:
            yield place, row
            if type(record) is dict and row.text and layout_of(tuple(record)).columns.is_ticket:
                yield from _replies(place, record, row, layout_of, tally)


def _replies(
    place: str, record: Json, ticket: Row, layout_of: Callable[[tuple[str, ...]], Layout], tally: Tally
) -> Rows:
    """The comments that a ticket holds. Unless they say otherwise, all but the requester answer for the host."""
    comments: list[Any] = next((record[key] for key in REPLY_KEYS if isinstance(record.get(key), list)), [])
    for count, comment in enumerate(comments, 1):
        here = f"{place}, comment {count}"
        try:
            layout = layout_of(tuple(comment := comment if isinstance(comment, dict) else {"body": comment}))
            row = layout.row(list(comment.values()), tally)
        except InputError as error:
            raise Fault(here, error) from None
        if row is None or (count == 1 and ticket.text.endswith(row.text)):  # the first one is often the description
            continue
        if row.speaker and row.speaker in (ticket.scope, ticket.speaker):
            row.speaker = ticket.speaker
        elif not layout.columns.tells_roles:
            row.role = "assistant"
        row.scope, row.conversation, row.source = ticket.scope, ticket.conversation, ticket.source
        row.alone, row.former = ticket.alone, Row("")
        yield here, row


def _native_records(source: Source, options: ImportOptions, tally: Tally) -> Iterator[tuple[str, Any]]:
    """A `Line` for each line that is one as it stands, and plain JSON for the others."""
    if options.columns or not is_json_lines(source):
        for place, record in placed_records(source, tally):
            yield from _unwrapped(place, record)
        return
    decode = msgspec.json.Decoder(Line).decode
    for number, text in source.lines(tally):
        try:
            line = decode(text)
        except (msgspec.DecodeError, RecursionError):
            line = None
        if line is not None and line.text and not line.text.isspace():
            yield f"line {number}", line
        elif not text.isspace():
            yield from _unwrapped(f"line {number}", decode_line(number, text, tally))


def _unwrapped(place: str, record: Any) -> list[tuple[str, Any]]:
    """A help desk's API gives a page of records as {"tickets": [...]}."""
    lists = [record[key] for key in WRAPPERS if isinstance(record.get(key), list)] if isinstance(record, dict) else []
    if not lists or Layout(list(record), {}).columns.has_text:
        return [(place, record)]
    return [(f"{place}, record {count}", inner) for count, inner in enumerate(lists[0], 1)]


def csv_rows(source: Source, options: ImportOptions, tally: Tally) -> Rows:
    table = _transcript_table(source, options)
    layout = Layout(table.headers, options.columns, table.column)
    tally.note(replace(table, columns=layout.columns.at).summary())
    for number, cells in _without_footer(table, tally):
        try:
            row = layout.row(cells, tally)
        except InputError as error:
            raise Fault(f"line {number}", error) from None
        if row is not None:
            yield f"line {number}", row


def _without_footer(table: Table, tally: Tally) -> Iterator[tuple[int, list[str]]]:
    """A report can end with lines of one cell each, such as its name and who made it."""
    held: list[tuple[int, list[str]]] = []
    for row in table.cells(tally):
        held.append(row)
        if len(row[1]) > 1 or table.columns.get("text", table.columns.get("subject")) == 0:
            yield from held
            held = []
    tally.skip("line below the table", len(held))


def _transcript_table(source: Source, options: ImportOptions) -> Table:
    table = find_table(source, FIELDS, "text", options.columns)
    if table is None and "text" not in options.columns:  # some lists of tickets have only their subjects
        table = find_table(source, FIELDS, "subject", options.columns)
        table = table if table and table.columns.keys() & {"conversation", "id", "scope"} else None
    if table is None:
        wanted = repr(options.columns["text"]) if "text" in options.columns else "such as text, message or body"
        raise InputError(
            f"not a known transcript: it is not JSON, and its first {HEADER_WITHIN} lines have no header {wanted}; "
            "for a table, name the column in `columns`, as text=HEADER"
        )
    table.check_chosen(options.columns)
    return table
