"""JSON records, one at a time: the lines of a JSONL file, or the items of a document's outer array."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from dripstone.events.errors import InputError
from dripstone.importers.files.sources import MAX_LINE, Fault, Source
from dripstone.importers.options import Tally

T = TypeVar("T")

MAX_DEPTH = 200
MAX_RECORD = 256_000_000  # characters in one item of a document, such as a conversation
PIECE = 1_000_000  # characters
DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
TOO_DEEP = f"JSON nested deeper than the limit of {MAX_DEPTH} levels"
# Programs that cut text by UTF-16 units leave half of an emoji's pair of escapes.
ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w"
    r"|(?P<unfinished>(?:ud[89ab]\w\w\\)?(?:u\w{0,3})?\Z|ud[89ab]\w\w\Z)|(?P<half>ud[89a-f][0-9a-f]{2}))",
    re.IGNORECASE,
)
JSON_START = re.compile(r'\{\s*(["}\']|$|\w+\s*:)|\[\s*([\[\]{"]|$)')  # not a title such as "[Export]"


def is_json(source: Source) -> bool:
    opening = source.opening()
    if opening.startswith(("```", "//")):
        raise InputError("the file starts with a code fence or a comment; remove it")
    return JSON_START.match(opening) is not None


def is_json_lines(source: Source) -> bool:
    lines = (line for _, line in source.pieces(MAX_LINE) if not line.isspace())
    first, second = islice(chain(lines, ("", "")), 2)
    if second and not first.endswith("\n"):
        return False  # a long document on one line
    first = first.strip()
    return (first[:1], first[-1:]) == ("{", "}") or (len(first) > 1 and second.startswith(first[0]))


def json_records(source: Source, tally: Tally | None = None) -> Iterator[tuple[int, Any]]:
    """Each record, with the line on which it starts."""
    if not is_json_lines(source):
        yield from _document_records(source, tally)
        return
    for number, line in source.lines(tally):
        if not line.isspace():
            yield number, decode_line(number, line, tally)


def placed_records(source: Source, tally: Tally | None = None) -> Iterator[tuple[str, Any]]:
    """Each record, with a place that no other has."""
    last = 0
    for count, (line, record) in enumerate(json_records(source, tally), 1):
        yield f"line {line}" if line != last else f"line {line}, record {count}", record
        last = line


def decode_line(number: int, line: str, tally: Tally | None) -> Any:
    line = "".join(_mended(line, tally))
    try:
        return msgspec.json.decode(line.lstrip("\ufeff"))  # files joined with `cat` keep their byte-order marks
    except msgspec.DecodeError as error:
        raise Fault(f"line {number}", f"not valid JSON ({str(error).removeprefix('JSON is malformed: ')})") from None
    except RecursionError:
        raise Fault(f"line {number}", TOO_DEEP) from None


def _mended(text: str, tally: Tally | None) -> tuple[str, str]:
    """JSON with U+FFFD for each half of a character, and an escape at its end that the next piece may complete."""
    if "\\ud" not in text and "\\uD" not in text and "\\" not in text[-2:]:
        return text, ""
    unfinished = ""

    def mend(escape: re.Match[str]) -> str:
        nonlocal unfinished
        if escape["unfinished"] is not None:
            unfinished = escape[0]
            return ""
        if escape["half"] and tally is not None:
            tally.mended += 1
        return "\\ufffd" if escape["half"] else escape[0]

    return ESCAPE.sub(mend, text), unfinished


def shaped(record: Any, type: type[T], place: str, *, strict: bool = True) -> T:
    """The record as a typed value, or an error that names the field at fault."""
    try:
        return msgspec.convert(record, type, strict=strict)
    except msgspec.ValidationError as error:
        raise Fault(place, error) from None


def _document_records(source: Source, tally: Tally | None) -> Iterator[tuple[int, Any]]:
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    builder = ijson.ObjectBuilder()
    depth = floor = 0  # records lie at depth `floor`: 1 inside an outer array
    line = start = 1
    record_size = token_size = 0
    unfinished = ""
    for number, piece in chain(source.pieces(PIECE, tally), [(0, "")]):  # the empty piece ends the parse
        line = number or line
        text, unfinished = _mended(unfinished + piece, tally) if source.mends else (piece, "")
        try:
            if text:
                parser.send(text.encode())
            elif not piece:
                parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            raise Fault(f"line {line}", f"not valid JSON ({_reason(error)})") from None
        record_size += len(piece)
        token_size = 0 if events else token_size + len(piece)
        if token_size > MAX_LINE or record_size > MAX_RECORD:
            what, limit = ("value", MAX_LINE) if token_size > MAX_LINE else ("record", MAX_RECORD)
            raise Fault(f"line {line}", f"a {what} is longer than the limit of {limit:,} characters")
        for event, value in events:
            if depth == 0 and floor:
                raise Fault(f"line {line}", "more JSON follows the end of the outer array")
            if depth == floor:
                start = line
            depth += DEPTH_CHANGE.get(event, 0)
            if depth > MAX_DEPTH:
                raise Fault(f"line {line}", TOO_DEEP)
            if depth == 1 and event == "start_array":
                floor = 1
            elif depth >= floor:
                builder.event(event, float(value) if event == "number" and not isinstance(value, int) else value)
                if depth == floor:
                    yield start, builder.value
                    builder, record_size = ijson.ObjectBuilder(), 0
        events.clear()


def _reason(error: Exception) -> str:
    """The parser's own words, without the excerpt of the file that follows them."""
    found = re.search(r"(?:lexical|parse) error: ([^\n\\.]+)", str(error))
    return found[1].replace("premature EOF", "the file ends too early") if found else "a malformed value"
