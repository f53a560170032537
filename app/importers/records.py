"""JSONL files of typed records, such as cases and chains."""

from pathlib import Path
from typing import TypeVar

from dripstone.importers.files.jsonstream import json_records, shaped
from dripstone.importers.files.sources import blamed_on, file_source

T = TypeVar("T")


def read_records(path: Path, type: type[T]) -> list[T]:
    """Every record of a JSONL file, or of one JSON array. The first bad one is an error that names its line."""
    with blamed_on(path):
        source = file_source(path)
        if not source.opening():
            return []
        return [shaped(record, type, f"line {line}") for line, record in json_records(source)]
