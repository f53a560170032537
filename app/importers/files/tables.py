"""Tables as spreadsheets and help desks save them: any usual separator, with titles above the header."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dripstone.events.errors import InputError
from dripstone.importers.files.sources import MAX_LINE, Fault, Source
from dripstone.importers.options import Tally

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
MAX_HEADER = 100_000  # characters
WHOLE_NUMBER = re.compile(r"\d+\.0")

Vocabulary = Mapping[str, Sequence[str]]  # each field's usual headers as keywords, the likeliest first


@lru_cache(maxsize=1024)
def keyword(text: str) -> str:
    """A header or label without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def tidy_name(cell: str) -> str:
    """Undo what a spreadsheet does to a name or an id."""
    return cell[:-2] if WHOLE_NUMBER.fullmatch(cell) else unicodedata.normalize("NFC", cell)


def check_fields(chosen: Mapping[str, str], vocabulary: Vocabulary) -> None:
    for field in chosen:
        if field not in vocabulary:
            raise InputError(f"{field!r} is not a field for a column; choose from {', '.join(vocabulary)}")


def match_columns(headers: Sequence[str], vocabulary: Vocabulary, chosen: Mapping[str, str]) -> dict[str, int]:
    """The position of each field that the headers have. A chosen header goes before the usual ones."""
    exact = [keyword(header) for header in headers]
    loose = [keyword(header.partition("(")[0]) for header in headers]  # "Created (UTC)"
    found: dict[str, int] = {}
    for field, header in chosen.items():
        if header and keyword(header) in exact:
            found[field] = exact.index(keyword(header))
    for field, usual in vocabulary.items():
        if field not in chosen:
            positions = (keys.index(name) for name in usual for keys in (exact, loose) if name in keys)
            position = next((position for position in positions if position not in found.values()), None)
            if position is not None:
                found[field] = position
    return found


@dataclass(frozen=True)
class Table:
    source: Source
    separator: str
    header_line: int
    headers: list[str]
    columns: dict[str, int]

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row by field, with the line on which it starts."""
        for number, cells in self.cells():
            yield number, {field: cells[at] for field, at in self.columns.items() if at < len(cells)}

    def column(self, at: int) -> Iterator[str]:
        return (cells[at] for _, cells in self.cells() if at < len(cells) and cells[at])

    def cells(self, tally: Tally | None = None) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the line on which it starts."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        lines = (line for _, line in islice(self.source.lines(tally), self.header_line, None))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        width = len(self.headers)
        number = self.header_line + 1
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells[width:]):
                    cause = f"{len(cells)} cells under {width} headers; put quotes around text with {self.separator!r}"
                    raise Fault(f"line {number}", cause)
                if any(cells) and cells != self.headers:
                    yield number, cells
                number = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise Fault(f"line {number}", f"a quoted cell is not closed properly, or is too long ({error})") from None

    def check_chosen(self, chosen: Mapping[str, str]) -> None:
        for field, header in chosen.items():
            if header and field not in self.columns:
                raise Fault(f"line {self.header_line}", f"there is no column {header!r} for {field}")

    def summary(self) -> str:
        used = ", ".join(f"{field}={self.headers[at]!r}" for field, at in self.columns.items())
        unused = sum(1 for at, header in enumerate(self.headers) if header and at not in self.columns.values())
        return f"Columns read, from the header on line {self.header_line}: {used}" + (
            f"; {unused} more not read." if unused else "."
        )


def find_table(source: Source, vocabulary: Vocabulary, required: str, chosen: Mapping[str, str]) -> Table | None:
    """The header is the early line which, split by one of the separators, names the most fields."""
    tables: list[Table] = []
    for number, line in islice(source.lines(), HEADER_WITHIN):
        if "\0" in line and not tables:
            raise InputError("not UTF-8 text; save the file as UTF-8, or give its `encoding`, such as utf-16-le")
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:MAX_HEADER]], delimiter=separator, skipinitialspace=True))
            headers = [cell.strip() for cell in cells]
            columns = match_columns(headers, vocabulary, chosen)
            if required in columns:
                tables.append(Table(source, separator, number, headers, columns))
    return max(tables, key=lambda table: (len(table.columns), -table.header_line, len(table.headers)), default=None)
