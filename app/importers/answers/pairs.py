"""Questions and their answer as a file gives them, and the formats that hold them one to a row: CSV and JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dripstone.events.errors import InputError
from dripstone.importers.files.jsonstream import placed_records
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.files.tables import Table, find_table, keyword, match_columns

_HEADERS = {
    "question": "question questiontext faqquestion q frage pregunta pergunta domanda vraag query prompt faq",
    "title": "title articletitle subject heading",
    "questions": "questions otherquestions alternatequestions alternativequestions similarquestions alternatives "
    "alternates variations variants paraphrases phrasings alsoasked alsoaskedas utterances examples",
    "not_for": "notfor nearmisses",
    "answer": "answer answertext faqanswer a answers response reply antwort réponse respuesta resposta risposta "
    "antwoord solution body articlebody text content",
}
FIELDS = {field: headers.split() for field, headers in _HEADERS.items()}
FURTHER_QUESTION = re.compile(r"(?:alt|alternat(?:e|ive)|other)?(?:question|variant|variation|alternative|q)\d*")
QUESTION_MARKS = ("?", "？", "؟")
LIST_SEPARATOR = re.compile(r"[|\n]|(?<=[?？؟]) *;")


@dataclass(frozen=True)
class Pair:
    place: str  # such as "line 12"
    questions: Sequence[str]
    answer: str
    not_for: Sequence[str] = ()


def faq_table(source: Source, columns: Mapping[str, str]) -> Table | None:
    """The table, with a field of its own for each column such as "Question 2". None if it has no such header."""
    table = find_table(source, FIELDS, "answer", columns)
    if table is None:
        return None
    table.check_chosen(columns)
    further = {field: at for field, at in _further(table.headers).items() if at not in table.columns.values()}
    has_question = further or table.columns.keys() & {"question", "title", "questions"}
    return replace(table, columns=table.columns | further) if has_question else None


def table_pairs(table: Table) -> Iterator[Pair]:
    return (_pair(f"line {line}", cells) for line, cells in table.rows())


def json_pairs(source: Source, columns: Mapping[str, str]) -> Iterator[Pair]:
    records = list(placed_records(source))
    for place, record in records:
        if not isinstance(record, dict):
            raise Fault(place, 'a row must be a JSON object, such as {"question": "...", "answer": "..."}')
        fields = _fields(record, columns)
        inner = [value for value in record.values() if value and isinstance(value, list) and type(value[0]) is dict]
        if "answer" not in fields and len(records) == len(inner) == 1:  # a wrapper, such as {"faq": [...]}
            yield from (_pair(f"row {number}", _fields(row, columns)) for number, row in enumerate(inner[0], 1))
        else:
            yield _pair(place, fields)


def _further(headers: Sequence[str]) -> dict[str, int]:
    return {f"question {at}": at for at, header in enumerate(headers) if FURTHER_QUESTION.fullmatch(keyword(header))}


def _fields(record: object, columns: Mapping[str, str]) -> dict[str, Any]:
    if not isinstance(record, dict):
        return {}
    keys = list(record)
    return {field: record[keys[at]] for field, at in (match_columns(keys, FIELDS, columns) | _further(keys)).items()}


def _pair(place: str, fields: Mapping[str, Any]) -> Pair:
    answer = fields.get("answer")
    if isinstance(answer, list) and len(answer) == 1:
        (answer,) = answer
    try:
        if type(answer) not in (str, int, float, type(None)):
            raise InputError("the answer must be one text")
        asking = ["title", "question", *(field for field in fields if field.startswith("question "))]
        questions = [question for field in asking for question in _listed(fields.get(field), surely_a_list=False)]
        questions += _listed(fields.get("questions"), surely_a_list=True)
        not_for = _listed(fields.get("not_for"), surely_a_list=True)
    except InputError as error:
        raise Fault(place, error) from None
    return Pair(place, questions, "" if answer is None else str(answer).strip(), not_for)


def _listed(cell: object, *, surely_a_list: bool) -> list[str]:
    """The questions in a cell. One that may hold a single long question is split only if every part asks."""
    if isinstance(cell, str):
        parts = [part.strip() for part in LIST_SEPARATOR.split(cell) if part.strip()]
        return parts if surely_a_list or all(part.endswith(QUESTION_MARKS) for part in parts) else [cell]
    if cell is None or (isinstance(cell, list) and all(isinstance(part, str) for part in cell)):
        return [part for part in cell or () if part.strip()]
    raise InputError("a question must be text, or a list of texts")
