"""The packs and recognizers in force at one moment, indexed for lookup."""

from collections.abc import Iterable, Iterator, Mapping

from dripstone.events.schema.knowledge import Pack, Recognizer, Term
from dripstone.handlers.lazy import cached_property


class Lexicon:
    """Immutable. Where packs disagree about a word, a protected pack wins, and then the later one."""

    def __init__(self, packs: Iterable[Pack] = (), recognizers: dict[str, Recognizer] | None = None) -> None:
        self.packs = sorted(packs, key=lambda pack: pack.kind != "domain")
        self.recognizers = recognizers or {}
        terms: dict[str, Term] = {}
        pack_of: dict[str, Pack] = {}
        canonical: dict[str, str] = {}
        for pack in self.packs:
            for term in () if pack.background else pack.terms:
                terms[term.name] = term
                pack_of[term.name] = pack
                # Within domain packs a synonym never hides another term's name.
                for synonym in term.synonyms:
                    if synonym not in terms or pack.kind != "domain":
                        canonical[synonym] = term.name
                canonical[term.name] = term.name
        self.terms: Mapping[str, Term] = terms
        self.pack_of: Mapping[str, Pack] = pack_of
        self.canonical: Mapping[str, str] = canonical  # every name and synonym, to its term's name

    def name(self, spelling: str) -> str:
        """The term that a spelling stands for, or the spelling itself where no pack knows it."""
        return self.canonical.get(spelling, spelling)

    def spellings(self, spelling: str) -> tuple[str, ...]:
        """All that count as the same term, the name first."""
        return self._spellings.get(self.name(spelling)) or (spelling,)

    def is_protected(self, spelling: str) -> bool:
        pack = self.pack_of.get(self.name(spelling))
        return pack is not None and pack.kind != "domain"

    def ancestors(self, spelling: str) -> list[str]:
        """Broader terms, the nearest first. Two packs can form a cycle, which ends the walk."""
        path = [self.name(spelling)]
        while (term := self.terms.get(path[-1])) and term.parent and self.name(term.parent) not in path:
            path.append(self.name(term.parent))
        return path[1:]

    def descendants(self, spelling: str) -> Iterator[str]:
        seen = {self.name(spelling)}
        waiting = [self.name(spelling)]
        while waiting:
            for child in self._children.get(waiting.pop(), ()):
                if child not in seen:
                    seen.add(child)
                    waiting.append(child)
                    yield child

    @cached_property
    def longest_from(self) -> dict[str, int]:
        """For each word that starts a spelling of several words, the most words that one has."""
        longest: dict[str, int] = {}
        for spelling in self.canonical:
            first, *rest = spelling.split(" ")
            if rest:
                longest[first] = max(longest.get(first, 0), len(rest) + 1)
        return longest

    @cached_property
    def opposites(self) -> frozenset[tuple[str, str]]:
        return frozenset(pair for pack in self.packs for pair in pack.opposites)

    @cached_property
    def single_valued(self) -> frozenset[str]:
        return frozenset(connective for pack in self.packs for connective in pack.single_valued)

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, ...]]:
        spellings: dict[str, tuple[str, ...]] = {name: (name,) for name in self.terms}
        for spelling, name in self.canonical.items():
            if spelling != name:
                spellings[name] += (spelling,)
        return spellings

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for term in self.terms.values():
            if term.parent:
                children.setdefault(self.name(term.parent), []).append(term.name)
        return children
