"""The lexicons of a run of moments in which terms were only added.

Only the newest is built whole. Earlier ones, which a scope's fold passes through, are views that cost nothing to make.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

from msgspec.structs import replace

from dripstone.events.schema.knowledge import Pack, Recognizer
from dripstone.events.schema.types import TermsAdded
from dripstone.handlers.rules.lexicon import Lexicon

T = TypeVar("T")


def grown_pack(pack: Pack, additions: Iterable[TermsAdded]) -> Pack:
    added = tuple(term for event in additions if event.pack == pack.name for term in event.terms)
    return replace(pack, terms=pack.terms + added) if added else pack


class Vocabulary:
    def __init__(self, load_packs: Callable[[], list[Pack]], recognizers: dict[str, Recognizer]) -> None:
        self._first = cache(lambda: Lexicon(load_packs(), recognizers))
        self._newest: Lexicon | None = None
        self.additions: list[TermsAdded] = []
        self._added: dict[str, tuple[int, Lexicon]] = {}  # by spelling: which addition it came in, and that one's terms

    def add(self, event: TermsAdded) -> frozenset[str]:
        """Returns the new spellings."""
        self.additions.append(event)
        own = Lexicon([Pack(event.pack, event.terms)])
        self._added.update(dict.fromkeys(own.canonical, (len(self.additions), own)))
        self._newest = None
        return frozenset(own.canonical)

    def lexicon(self, additions: int) -> Lexicon:
        """As it was after this many additions."""
        first = self._first()
        if not additions:
            return first
        if additions < len(self.additions):
            return _Earlier(first, self._added, additions)
        if self._newest is None:
            self._newest = Lexicon((grown_pack(pack, self.additions) for pack in first.packs), first.recognizers)
        return self._newest

    def copy(self) -> "Vocabulary":
        twin = Vocabulary(list, {})
        twin._first, twin._newest = self._first, self._newest
        twin.additions, twin._added = self.additions.copy(), self._added.copy()
        return twin


class _Earlier(Lexicon):
    """The first lexicon and some of the additions. Its `packs` are the first one's: no rule reads their terms."""

    def __init__(self, first: Lexicon, added: dict[str, tuple[int, Lexicon]], additions: int) -> None:
        self._first, self._added, self._additions = first, added, additions
        self.packs, self.recognizers = first.packs, first.recognizers
        self.terms = _Layered(self, lambda lexicon: lexicon.terms)
        self.pack_of = _Layered(self, lambda lexicon: lexicon.pack_of)
        self.canonical = _Layered(self, lambda lexicon: lexicon.canonical)

    def layer(self, spelling: str) -> Lexicon:
        addition, own = self._added.get(spelling, (0, self._first))
        return own if addition <= self._additions else self._first

    def all_spellings(self) -> Iterator[str]:
        yield from self._first.canonical
        yield from list(self._added)

    def name(self, spelling: str) -> str:
        return self.layer(spelling).name(spelling)

    def spellings(self, spelling: str) -> tuple[str, ...]:
        return self.layer(spelling).spellings(spelling)


class _Layered(Mapping[str, T]):
    def __init__(self, whole: _Earlier, part: Callable[[Lexicon], Mapping[str, T]]) -> None:
        self._whole, self._part = whole, part

    def __getitem__(self, spelling: str) -> T:
        return self._part(self._whole.layer(spelling))[spelling]

    def __iter__(self) -> Iterator[str]:
        return (spelling for spelling in self._whole.all_spellings() if spelling in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
