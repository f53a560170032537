"""An FAQ as plain rows: from CSV, JSON, Markdown, or a folder of Markdown pages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import check_text
from dripstone.importers.answers.pages import page_pairs
from dripstone.importers.answers.pairs import FIELDS, Pair, faq_table, json_pairs, table_pairs
from dripstone.importers.files.jsonstream import is_json
from dripstone.importers.files.markdown import Page
from dripstone.importers.files.sources import Fault, Source, blamed_on, file_source, is_bundle
from dripstone.importers.files.tables import check_fields

MAX_FAQ_FILE = 64_000_000  # bytes
MAX_QUESTION = 1_000  # characters
MAX_ANSWER = 20_000
PAGE_SUFFIXES = (".md", ".markdown", ".mdx")
# Unrelated questions can share an answer as short as "30 days" or "Yes, you can" by chance.
SHORT_ANSWER = 24  # characters
YES_OR_NO = re.compile(r"\W*(?:yes|no|sure|of course|not|never|ja|nein|nee|oui|non|sí|sì|sim|não)\b", re.IGNORECASE)
NOT_AN_FAQ = (
    "not an FAQ: give CSV with headers such as question and answer, JSONL with those keys, "
    "or Markdown with a heading for each question"
)


@dataclass
class FaqRow:
    """One answer, with every way of asking for it."""

    place: str  # where it first stands, such as "line 12" or "billing.md, line 3"
    text: str
    questions: list[str] = field(default_factory=list)
    not_for: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.questions[0]


@dataclass
class Faq:
    format: str = ""  # csv, json or markdown
    rows: list[FaqRow] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a line for each part of the input that is in no row


def read_faq(path: Path, *, columns: Mapping[str, str] | None = None, encoding: str | None = None) -> Faq:
    """Rows in the order of the file. No question is in two of them. A fault is one line that names its place."""
    check_fields(columns or {}, FIELDS)
    faq = Faq()
    with blamed_on(path):
        pairs = _folder_pairs(path, encoding, faq) if path.is_dir() else _file_pairs(path, columns or {}, encoding, faq)
        _gather(map(_checked, pairs), faq)
        if not faq.rows:
            raise InputError(NOT_AN_FAQ if faq.format == "markdown" else "it has no question with an answer")
    return faq


def _file_pairs(path: Path, columns: Mapping[str, str], encoding: str | None, faq: Faq) -> Iterator[Pair]:
    if is_bundle(path):
        raise InputError("save a spreadsheet as CSV, and unpack an archive")
    source = _bounded(path, encoding)
    if path.suffix.lower() not in PAGE_SUFFIXES:
        if is_json(source):
            faq.format = "json"
            return json_pairs(source, columns)
        if table := faq_table(source, columns):
            faq.format = "csv"
            return table_pairs(table)
        if path.suffix.lower() in (".csv", ".tsv"):
            raise InputError("it has no headers question and answer; name others in `columns`, as question=HEADER")
    return _page_pairs(source, "", faq)


def _folder_pairs(folder: Path, encoding: str | None, faq: Faq) -> Iterator[Pair]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix.lower() in PAGE_SUFFIXES)
    pages = sorted(name.as_posix() for name in names if not any(part.startswith(".") for part in name.parts))
    if not pages:
        raise InputError("the folder has no Markdown pages (.md); name a CSV or JSONL file itself")
    for name in pages:
        with blamed_on(name):
            yield from list(_page_pairs(_bounded(folder / name, encoding), f"{name}, ", faq))


def _page_pairs(source: Source, prefix: str, faq: Faq) -> Iterator[Pair]:
    faq.format = "markdown"
    unused: list[int] = []
    for pair in page_pairs(Page("".join(line for _, line in source.lines())), unused):
        yield replace(pair, place=prefix + pair.place)
    faq.left_out += [f"{prefix}line {line}: text that stands under no question" for line in unused]


def _bounded(path: Path, encoding: str | None) -> Source:
    source = file_source(path, encoding)
    if source.size > MAX_FAQ_FILE:
        raise InputError(f"larger than the limit of {MAX_FAQ_FILE:,} bytes")
    return source


def _checked(pair: Pair) -> Pair:
    questions, not_for = (
        [unicodedata.normalize("NFC", " ".join(question.split())) for question in listed]
        for listed in (pair.questions, pair.not_for)
    )
    try:
        if not questions or not pair.answer:
            raise InputError("the question has no answer" if questions else "the question is missing")
        check_text("the answer", pair.answer, MAX_ANSWER)
        for question in (*questions, *not_for):
            check_text("a question", question, MAX_QUESTION)
    except InputError as error:
        raise Fault(pair.place, error) from None
    return replace(pair, questions=questions, not_for=not_for)


def _gather(pairs: Iterable[Pair], faq: Faq) -> None:
    """Join the pairs that share an answer, and leave out each that gives an earlier question another answer."""
    asked: dict[str, tuple[str, FaqRow]] = {}  # where each question first stands, and its row
    by_answer: dict[str, FaqRow] = {}
    for pair in pairs:
        earlier = [asked[key] for key in map(_sameness, pair.questions) if key in asked]
        if clash := next((place for place, row in earlier if row.text.split() != pair.answer.split()), None):
            faq.left_out.append(f"{pair.place}: repeats the question of {clash} with another answer")
            continue
        row = earlier[0][1] if earlier else by_answer.get(pair.answer)
        if row is None or not (earlier or _is_one_answer(row, follows_it=row is faq.rows[-1])):
            row = by_answer[pair.answer] = FaqRow(pair.place, pair.answer)
            faq.rows.append(row)
        for question in pair.questions:
            if (key := _sameness(question)) not in asked:
                asked[key] = pair.place, row
                row.questions.append(question)
        row.not_for += [question for question in dict.fromkeys(pair.not_for) if question not in row.not_for]


def _is_one_answer(row: FaqRow, *, follows_it: bool) -> bool:
    """Whether another question with the same answer is a way of asking this row's."""
    return len(row.text) > SHORT_ANSWER or (follows_it and not YES_OR_NO.match(row.text))


def _sameness(question: str) -> str:
    """A question without its case and closing punctuation. Other signs count: C++ is not C#."""
    return unicodedata.normalize("NFKC", question).casefold().replace("’", "'").strip("¿?؟!.。 ")
