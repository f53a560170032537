"""The data that comes with Dripstone."""

from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import msgspec

from dripstone import data
from dripstone.events.schema.knowledge import Case, Chain, Pack, SplitName
from dripstone.handlers.rules.lexicon import Lexicon

FOLDER = Path(data.__file__).parent
DEFAULT_PACKS = ("cognition", "operations", "everyday")
STARTER_PACK = "operations"  # the words of the starter corpus, most of which is about servers
DEMO_TRANSCRIPT = FOLDER / "demo.jsonl"

T = TypeVar("T")


class Foundation(NamedTuple):
    """What a new store starts with."""

    packs: list[Pack]
    chains: tuple[Chain, ...]
    splits: dict[SplitName, tuple[Case, ...]]


def foundation(starter: bool = True) -> Foundation:
    """Without the `starter` it has no chains, no words about servers, and no case that needs either."""
    splits = {name: split(name) for name in get_args(SplitName)}
    if starter:
        return Foundation([*map(pack, DEFAULT_PACKS)], starter_corpus(), splits)
    left_out = Lexicon([pack(STARTER_PACK)]).canonical

    def stands_alone(case: Case) -> bool:
        return case.expected_grounding != "corpus" and not any(term in left_out for term in case.expected_terms)

    packs = [pack(name) for name in DEFAULT_PACKS if name != STARTER_PACK]
    return Foundation(packs, (), {name: tuple(filter(stands_alone, cases)) for name, cases in splits.items()})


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
