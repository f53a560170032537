from datetime import UTC, datetime

import pytest

from dripstone.handlers.search.dates import DAY, microseconds, named_periods


def period(year, month, day, days=1):
    start = microseconds(datetime(year, month, day, tzinfo=UTC))
    return start, start + days * DAY


@pytest.mark.parametrize(
    "text",
    ["on 25 March 2024", "March 25, 2024", "the 25th of march", "Mar. 25th", "2024-03-25", "25.03.2024", "3/25/2024"],
)
def test_spellings_of_a_day(text):
    assert named_periods(f"what broke {text}?", {2024}) == [period(2024, 3, 25)]


def test_a_month():
    assert named_periods("in February", {2023, 2024}) == [period(2023, 2, 1, 28), period(2024, 2, 1, 29)]
    assert named_periods("December 2021", {2024}) == [period(2021, 12, 1, 31)]


def test_an_ambiguous_day_is_read_both_ways():
    assert named_periods("3/4/2024", ()) == [period(2024, 4, 3), period(2024, 3, 4)]


@pytest.mark.parametrize(
    "text", ["may I ask", "what did April say", "30 February 2024", "version 1.2.3", "0000-01-01", "december 9999"]
)
def test_no_date(text):
    assert named_periods(text, {2024}) == []
