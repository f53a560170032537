"""The data that comes with Dripstone."""

from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from dripstone import data
from dripstone.events.schema.knowledge import Case, Chain, Pack, SplitName
from dripstone.handlers.rules.lexicon import Lexicon

FOLDER = Path(data.__file__).parent
DEFAULT_PACKS = ("cognition", "operations")
DEMO_TRANSCRIPT = FOLDER / "demo.jsonl"

T = TypeVar("T")


def pack_names() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "packs").glob("*.json"))


@cache
def pack(name: str) -> Pack:
    return msgspec.json.decode((FOLDER / "packs" / f"{name}.json").read_bytes(), type=Pack)


@cache
def default_lexicon() -> Lexicon:
    return Lexicon(map(pack, DEFAULT_PACKS))


def starter_corpus() -> tuple[Chain, ...]:
    return _records(FOLDER / "corpus.jsonl", Chain)


def split(name: SplitName) -> tuple[Case, ...]:
    return _records(FOLDER / "splits" / f"{name}.jsonl", Case)


def _records(path: Path, record: type[T]) -> tuple[T, ...]:
    return tuple(msgspec.json.Decoder(record).decode_lines(path.read_bytes()))
