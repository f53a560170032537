"""The days and months that a query names, as spans of time."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import islice

from dripstone.events.schema.messages import instant

DAY = 86_400_000_000  # microseconds
Period = tuple[int, int]  # from, and up to but not including

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_MOST_PERIODS = 8
_YEARS_GUESSED = 4
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 9)} | {"sept": 9}
_WORD_OR_DIGIT = re.compile(r"[a-z]+|[0-9]")
_SIGNS_OF_A_DATE = frozenset(_MONTH_NUMBERS) | frozenset("0123456789")


def microseconds(at: datetime) -> int:
    return ((at if at.tzinfo is UTC else instant(at)) - _EPOCH) // _MICROSECOND


def named_periods(text: str, years: Collection[int]) -> list[Period]:
    """Days are UTC days. A date without a year is looked for in the latest few of `years`."""
    text = text.lower()
    if _SIGNS_OF_A_DATE.isdisjoint(_WORD_OR_DIGIT.findall(text)):
        return []
    periods = []
    for year, month, day in islice(_dates(text, years), _MOST_PERIODS):
        with suppress(ValueError):  # no such day, as in one of the two readings of 25/12/2024
            first = date(year, month, day or 1)
            days = 1 if day else (date(year + month // 12, month % 12 + 1, 1) - first).days
            start = (first - _EPOCH.date()).days * DAY
            periods.append((start, start + days * DAY))
    return periods


def without_dates(text: str) -> str:
    """Each date gives way to spaces."""
    spans = [found.span() for found in _date_pattern().finditer(text.lower())] if text.isascii() else []
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _dates(text: str, years: Collection[int]) -> Iterator[tuple[int, int, int]]:
    """Year, month and day, with 0 for a whole month."""
    for found in _date_pattern().finditer(text):
        if found["iso"]:
            year, month, day = map(int, re.split("[-/]", found["iso"]))
            yield year, month, day
        elif found["numeric"]:
            day, month, year = map(int, re.split("[-/.]", found["numeric"]))
            yield year, month, day
            if "." not in found["numeric"]:
                yield year, day, month
        # Alone, "may" and "march" are more often verbs, and "jan" and "april" people.
        elif (day := int(found["before"] or found["after"] or 0)) or found["year"] or found["lead"]:
            for year in [int(found["year"])] if found["year"] else sorted(years)[-_YEARS_GUESSED:]:
                yield year, _MONTH_NUMBERS[found["month"]], day


@cache
def _date_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"""\b(?:
            (?P<iso>\d{{4}}[-/]\d\d?[-/]\d\d?)(?!\d)
          | (?P<numeric>\d\d?[-/.]\d\d?[-/.]\d{{4}})\b
          | (?:(?P<before>\d\d?)(?:st|nd|rd|th)?\s*(?:of\s+)?|(?P<lead>in|of|during|last|this|early|mid|late)[\s-]+)?
            (?P<month>{"|".join(_MONTH_NUMBERS)})\b\.?
            (?:\s+(?:the\s+)?(?P<after>\d\d?)(?:st|nd|rd|th)?\b)?
            (?:,?\s*(?:of\s+)?(?P<year>\d{{4}})\b)?
        )""",
        re.VERBOSE | re.ASCII,
    )
