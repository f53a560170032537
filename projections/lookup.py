"""Finding things by an id that may be shortened, as in git."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from dripstone.events.errors import InputError, NotFoundError
from dripstone.events.schema.messages import check_text
from dripstone.handlers.rules.hashing import ID_LENGTH, SCOPE_TAG_LENGTH, scope_tag
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.fold import Raised, ScopeState
from dripstone.projections.store import Store

SHORTEST_ID = SCOPE_TAG_LENGTH

T = TypeVar("T")


class _ScopeTags:
    """The scopes whose entries' ids start alike."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names: dict[str, list[str]] = {}
        self._known = 0

    def names(self, tag: str) -> list[str]:
        numbers = self._store.directory.numbers  # only an erasure takes one away, and then this is made anew
        for name in islice(reversed(numbers), len(numbers) - self._known):
            self._names.setdefault(scope_tag(name), []).append(name)
        self._known = len(numbers)
        return self._names.get(tag, [])


def starting(prefix: str, ids: Iterable[str]) -> list[str]:
    check_text("an id", prefix, may_be_empty=True)
    return [each for each in ids if each.startswith(prefix)] if len(prefix) >= SHORTEST_ID else []


def only(found: list[T], kind: str, prefix: str) -> T:
    if len(found) > 1:
        raise InputError(f"{len(found):,} ids start with {prefix!r}: give more of it")
    if not found:
        short = f" (give at least {SHORTEST_ID} characters)" if len(prefix) < SHORTEST_ID else ""
        raise NotFoundError(f"there is no {kind} {prefix!r}{short}", kind=kind)
    return found[0]


def one_of(prefix: str, ids: Iterable[str], kind: str) -> str:
    return only(starting(prefix, ids), kind, prefix)


def scope_number(store: Store, scope: str) -> int | None:
    check_text("scope", scope)
    return store.directory.numbers.get(scope)


def find_entry(store: Store, prefix: str, scope: str | None = None) -> tuple[ScopeState, EntryState]:
    return only(entries_by(store, prefix, scope), "entry", prefix)


def entries_by(store: Store, prefix: str, scope: str | None = None) -> list[tuple[ScopeState, EntryState]]:
    check_text("an id", prefix, may_be_empty=True)
    numbers, tag = store.directory.numbers, prefix[:SCOPE_TAG_LENGTH]
    names = store.kept(_ScopeTags).names(tag) if scope is None else [scope] if scope_number(store, scope) else []
    states = [store.state(numbers[name]) for name in names if scope_tag(name) == tag]
    if len(prefix) == ID_LENGTH:
        return [(state, entry) for state in states if (entry := state.vault.index.by_id.get(prefix))]
    return [(state, entry) for state in states for entry in state.data.entries if entry.id.startswith(prefix)]


def all_candidates(store: Store, scope: str | None = None) -> list[tuple[ScopeState, Raised]]:
    found = [(state, raised) for state in store.states(scope) for raised in state.data.candidates]
    return sorted(found, key=lambda each: each[1].seq)


def candidates_by(store: Store, prefix: str, scope: str | None = None) -> Iterator[tuple[ScopeState, Raised]]:
    check_text("an id", prefix, may_be_empty=True)
    if len(prefix) >= SHORTEST_ID:
        yield from (each for each in all_candidates(store, scope) if each[1].candidate.candidate_id.startswith(prefix))
