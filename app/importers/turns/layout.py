"""Which column or key holds each field of a turn, and the turn that a row of values then makes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec

from dripstone.events.errors import InputError
from dripstone.events.schema.readings import Claim
from dripstone.handlers.people import NAMELESS
from dripstone.importers.files.markup import without_markup
from dripstone.importers.files.tables import keyword, match_columns, tidy_name
from dripstone.importers.options import Tally
from dripstone.importers.turns.rows import Row, name_of, row_from
from dripstone.importers.turns.words import (
    CUSTOMER_WORDS,
    FIELDS,
    FIRST_FIELDS,
    MESSAGE_HEADERS,
    NAME_FIELDS,
    NATIVE_FIELDS,
    NOTE_LABELS,
    PLACEHOLDERS,
    ROLE_NAMES,
    STAFF_WORDS,
)

# A spreadsheet shows a long number as 3.60012E+11, or as ####, and saves what it shows.
ROUNDED = re.compile(r"(?P<digits>\d(?:[.,]\d+)?)[Ee]\+(?P<power>\d{1,3})|#{3,}")
# It also keeps only 15 digits, and fills the rest with zeros.
CUT_SHORT = re.compile(r"[1-9]\d{14}0+")
TELLING_ZEROS = 3
TICKET_ADDRESS = re.compile(r"https?://([^/\s]+)/(?:\S*/)?(?:tickets?|browse|conversations?|cases?|incidents?)/")
LONGEST_LABEL = 20  # characters
NO_SUBJECT = frozenset({"", "nosubject", "none", "na", "null", "untitled"})

Column = Callable[[int], Iterable[str]]  # all the cells at one position


class Layout:
    def __init__(self, headers: Sequence[str], chosen: Mapping[str, str], column: Column | None = None) -> None:
        """Only a table has `column`. Without it the headers are the keys of a JSON object."""
        self._headers, self._column = headers, column
        self._is_table = column is not None
        self._whole_numbers: set[int] = set()  # positions that are known to have kept their digits
        self._former = match_columns(headers, FIRST_FIELDS, {f: h for f, h in chosen.items() if f in FIRST_FIELDS})
        # A native turn's text and scope are the host's own, and are taken as they stand.
        self._is_native = not self._is_table and "text" in headers and "text" not in chosen
        self.columns = match_columns(headers, NATIVE_FIELDS if self._is_native else FIELDS, chosen)
        self._has_subject = "subject" in self.columns
        self._drop(chosen, ["source", "url"] if self._header("scope") == "scope" else [])
        self._drop(chosen, ["plain", "description"] if "text" in chosen else [])
        self.is_ticket = self._has_subject and (bool(chosen.get("subject")) or self._lists_tickets())
        if self.is_ticket and "description" in self.columns and self._header("text") not in FIELDS["description"]:
            self.columns["text"] = self.columns["description"]
        if self.is_ticket and self._header("kind") in ("type", "kind"):  # then it is the ticket's, such as "Internal"
            self._drop(chosen, ["kind"] * (self._header("text") in FIELDS["description"]))
        self._drop(chosen, ["description"] if self.is_ticket else ["description", "subject"])
        self._drop(chosen, ["label"] if self._is_table or self.columns.keys() & {*NAME_FIELDS[:3], "role"} else [])
        self._may_be_html = not self._is_native and self._header("text") not in FIELDS["plain"]
        if not {"id", "conversation"} & chosen.keys():
            self._find_conversation(self.columns, surely=self.is_ticket)
            self._find_conversation(self._former, surely=False)

    @property
    def has_text(self) -> bool:
        return "text" in self.columns or self.is_ticket

    def row(self, values: Sequence[Any], tally: Tally) -> Row | None:
        fields = self._fields(values, self.columns)
        if self._is_table and "text" in self.columns and "text" not in fields:
            raise InputError("the row ends before its text column")
        for field in NAME_FIELDS:
            self._check_digits(field, fields.get(field))
        corrections = self._corrections(values, fields)
        fields |= corrections
        written = fields.get("text")
        fields["text"] = body = self._plain(written, fields.get("plain"))
        if self.is_ticket:
            fields["text"] = _with_subject(name_of("subject", fields.get("subject")) or "", body)
        if row := self._row(fields, tally):
            row.source = _source(fields)
            row.alone |= not self._is_table and (self.is_ticket or "label" in fields) and _names_nobody(row)
            if self._has_subject and isinstance(body, str) and body.strip():  # staff edit a ticket's subject
                row.hashed_text, row.may_change = body, not row.id
        if body is written and not corrections and self.columns == self._former:
            return row
        return self._with_former(row, values)

    @property
    def tells_roles(self) -> bool:
        return bool(self.columns.keys() & {"role", "inbound", "outbound"})

    def _corrections(self, values: Sequence[Any], fields: Mapping[str, Any]) -> dict[str, object]:
        """What the row's other cells, and the rest of the table, say about its fields."""
        others = (cell for at, cell in enumerate(values) if at not in self.columns.values() and isinstance(cell, str))
        if not self._is_native and any(len(cell) < LONGEST_LABEL and keyword(cell) in NOTE_LABELS for cell in others):
            return {"private": True}
        if self._is_table and keyword(fields.get("role", "")) == "user" and self._users_are_staff:
            return {"role": "assistant"}
        return {}

    @cached_property
    def _users_are_staff(self) -> bool:
        words = set(map(keyword, self._column(self.columns["role"]))) if self._column else set()
        return bool(words & CUSTOMER_WORDS) and not words & STAFF_WORDS

    def _header(self, field: str) -> str:
        return keyword(self._headers[self.columns[field]]) if field in self.columns else ""

    def _drop(self, chosen: Mapping[str, str], fields: list[str]) -> None:
        self.columns = {field: at for field, at in self.columns.items() if field not in fields or field in chosen}

    def _lists_tickets(self) -> bool:
        """Whether a row is a whole ticket, and not one message of a ticket whose subject is on every row."""
        if "text" not in self.columns:
            return self._is_table or self._header("subject") == "subject"
        if self._header("text") in FIELDS["description"]:
            return True
        has_replies = self.tells_roles or self._header("id") in MESSAGE_HEADERS
        if self._is_table:
            return not (has_replies or self._repeats(self.columns.get("conversation", self.columns.get("id"))))
        return not (has_replies or ("conversation" in self.columns and self._header("speaker") in MESSAGE_HEADERS))

    def _find_conversation(self, columns: dict[str, int], *, surely: bool) -> None:
        """A plain `id` is the ticket's if it repeats, or if each row is a ticket."""
        is_plain = "id" in columns and "conversation" not in columns and keyword(self._headers[columns["id"]]) == "id"
        if is_plain and (surely or self._repeats(columns["id"])):
            columns["conversation"] = columns.pop("id")

    def _repeats(self, position: int | None) -> bool:
        seen: set[str] = set()
        for cell in self._column(position) if self._column and position is not None else ():
            if cell in seen:
                return True
            seen.add(cell)
        return False

    def _fields(self, values: Sequence[Any], columns: Mapping[str, int]) -> dict[str, Any]:
        fields = {field: values[at] for field, at in columns.items() if at < len(values)}
        for field in NAME_FIELDS if self._is_table else ("scope",) if self._header("scope") != "scope" else ():
            if isinstance(name := fields.get(field), str):
                fields[field] = "" if name.casefold() in PLACEHOLDERS else tidy_name(name) if self._is_table else name
        return fields

    def _check_digits(self, field: str, name: object) -> None:
        if isinstance(name, str) and (_is_rounded(name) or (CUT_SHORT.fullmatch(name) and self._all_cut_short(field))):
            raise InputError(
                f"the column {self._headers[self.columns[field]]!r} holds {name}: a spreadsheet has rounded its long "
                "numbers, so different ids now look the same; export the file again, and do not save it from a "
                "spreadsheet unless that column is text"
            )

    def _all_cut_short(self, field: str) -> bool:
        if self._column is None or (at := self.columns[field]) in self._whole_numbers:
            return False
        self._whole_numbers.add(at)
        long = {cell for cell in self._column(at) if len(cell) > 15 and cell.isdecimal()}
        return all(map(CUT_SHORT.fullmatch, long)) and sum(len(cell) - 15 for cell in long) >= TELLING_ZEROS

    def _plain(self, text: Any, plain: object) -> Any:
        if plain and isinstance(plain, str):
            return plain
        return without_markup(text) if self._may_be_html and isinstance(text, str) else text

    def _row(self, fields: Mapping[str, Any], tally: Tally) -> Row | None:
        speaker = keyword(fields.get("speaker", "")) if self._is_table else ""
        row = row_from(fields, tally, default_role=speaker if speaker in ROLE_NAMES else "user")
        if row is None:
            return None
        row.alone = self._is_table and _names_nobody(row)
        if self._is_table and fields.get("claims"):
            raise InputError("claims need native JSONL; `columns` with claims= leaves this column out")
        if not self._is_table and fields.get("claims") is not None:
            try:
                row.claims = msgspec.convert(fields["claims"], tuple[Claim, ...])
            except msgspec.ValidationError as error:
                raise InputError(f"claims: {error}") from None
        return row

    def former_row(self, values: Sequence[Any]) -> Row:
        """The row as 0.1.0 read it."""
        try:
            row = self._row({"text": None} | self._fields(values, self._former), Tally())
        except InputError:
            row = None
        return Row("") if row is None else row.former or row

    def _with_former(self, row: Row | None, values: Sequence[Any]) -> Row | None:
        former = self.former_row(values)
        if row is None:
            return Row("", former=former) if former.text else None
        if "text" in self._former and former != row:
            row.former = former
        return row


def _names_nobody(row: Row) -> bool:
    return not row.conversation and keyword(row.speaker or "") in NAMELESS


def _is_rounded(name: str) -> bool:
    number = ROUNDED.fullmatch(name)
    return bool(number and (not number["power"] or len(number["digits"]) - 2 < int(number["power"])))


def _with_subject(subject: str, description: Any) -> Any:
    """Help desks make a missing subject from the description's first words, and then it adds nothing."""
    if keyword(subject) in NO_SUBJECT or not isinstance(description, str | None):
        return description
    if description and " ".join(description.split()).startswith(subject.removesuffix("...").removesuffix("…").strip()):
        return description
    return f"{subject}\n\n{description or ''}".strip()


def _source(fields: Mapping[str, Any]) -> str:
    address = TICKET_ADDRESS.match(url) if isinstance(url := fields.get("url"), str) and len(url) < 500 else None
    named = str(name) if type(name := fields.get("source")) in (str, int) else ""
    return named or (address[1].lower() if address else "")
