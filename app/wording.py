"""Small pieces of wording that the command line and the console share."""

from dripstone.handlers.answering.replies import SHORT_ID


def short(full_id: str | None) -> str:
    return (full_id or "")[:SHORT_ID]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
