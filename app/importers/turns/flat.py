"""Formats with one turn to a record: native JSONL and CSV."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from dripstone.events.errors import InputError
from dripstone.events.schema.readings import Claim
from dripstone.importers.files.jsonstream import decode_line, is_json_lines, json_records
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.files.tables import HEADER_WITHIN, Table, find_table, keyword, match_columns
from dripstone.importers.options import ImportOptions, Tally
from dripstone.importers.turns.rows import FIELDS, Row, Rows, row_from, tidy_name

NAME_FIELDS = ("scope", "conversation", "speaker", "id")
# Cells that name nobody. Taken as a customer, each would put strangers in one scope.
PLACEHOLDERS = frozenset(
    {"-", "--", "?", "n/a", "#n/a", "null", "none", "(none)", "nan", "\\n", "unknown", "anonymous", "guest", "visitor"}
)
# Speakers' names that give away a role. People are called Claude and Bing, so those are not here.
ROLE_NAMES = frozenset({"system", "assistant", "agent", "support", "supportagent", "bot", "chatbot", "tool"})
MAX_LAYOUTS = 1_000  # sets of keys whose fields are remembered


def native_rows(source: Source, options: ImportOptions, tally: Tally) -> Rows:
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    for number, record in _native_records(source, options, tally):
        if type(record) is not Row:
            try:
                record = _loose_row(record, layouts, options, tally)
            except InputError as error:
                raise Fault(f"line {number}", error) from None
        if record is not None:
            yield f"line {number}", record


def _native_records(source: Source, options: ImportOptions, tally: Tally) -> Iterator[tuple[int, Any]]:
    """A `Row` for each line that is one as it stands, and plain JSON for the others."""
    if options.columns or not is_json_lines(source):
        yield from json_records(source, tally)
        return
    decode = msgspec.json.Decoder(Row).decode
    for number, line in source.lines(tally):
        try:
            row = decode(line)
        except (msgspec.DecodeError, RecursionError):
            row = None
        if row is not None and row.text and not row.text.isspace():
            yield number, row
        elif not line.isspace():
            yield number, decode_line(number, line)


def _loose_row(
    record: Any, layouts: dict[tuple[str, ...], dict[str, str]], options: ImportOptions, tally: Tally
) -> Row | None:
    if not isinstance(record, dict):
        raise InputError('a turn must be a JSON object, such as {"text": "Hello"}')
    keys = tuple(record)
    if (layout := layouts.get(keys)) is None:
        layout = {field: keys[at] for field, at in match_columns(keys, FIELDS, options.columns).items()}
        if len(layouts) < MAX_LAYOUTS:
            layouts[keys] = layout
    fields = {field: record[key] for field, key in layout.items()}
    if fields.get("text") is None and not record.keys() & {"content", "tool_calls"}:  # a model's call has none
        raise InputError("text is missing; if it has another key, give --column text=KEY")
    fields.setdefault("text", None)
    row = row_from(fields, tally)
    if row is not None and fields.get("claims") is not None:
        try:
            row.claims = msgspec.convert(fields["claims"], tuple[Claim, ...])
        except msgspec.ValidationError as error:
            raise InputError(f"claims: {error}") from None
    return row


def csv_rows(source: Source, options: ImportOptions, tally: Tally) -> Rows:
    table = _transcript_table(source, options)
    tally.note(table.summary())
    for number, cells in table.rows(tally):
        try:
            if "text" not in cells:
                raise InputError("the row ends before its text column")
            if cells.get("claims"):
                raise InputError("claims need native JSONL; --column claims= leaves this column out")
            for field in NAME_FIELDS:
                name = cells.get(field, "")
                cells[field] = "" if name.casefold() in PLACEHOLDERS else tidy_name(name)
            speaker = keyword(cells["speaker"])
            row = row_from(cells, tally, default_role=speaker if speaker in ROLE_NAMES else "user")
        except InputError as error:
            raise Fault(f"line {number}", error) from None
        if row is not None:
            yield f"line {number}", row


def _transcript_table(source: Source, options: ImportOptions) -> Table:
    table = find_table(source, FIELDS, "text", options.columns)
    if table is None:
        wanted = repr(options.columns["text"]) if "text" in options.columns else "such as text, message or body"
        raise InputError(
            f"not a known transcript: it is not JSON, and its first {HEADER_WITHIN} lines have no header {wanted}; "
            "for a table, name the column with --column text=HEADER"
        )
    table.check_chosen(options.columns)
    columns = dict(table.columns)
    if "id" in columns and not {"id", "conversation"} & options.columns.keys() and "conversation" not in columns:
        ids = (cells["id"] for _, cells in table.rows() if cells.get("id"))
        if keyword(table.headers[columns["id"]]) == "id" and _repeats(ids):  # then it is the ticket's
            columns["conversation"] = columns.pop("id")
    return replace(table, columns=columns)


def _repeats(values: Iterator[str]) -> bool:
    seen: set[str] = set()
    for value in values:
        if value in seen:
            return True
        seen.add(value)
    return False
