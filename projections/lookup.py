"""Finding things by an id that may be shortened, as in git."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from dripstone.events.errors import InputError
from dripstone.handlers.rules.hashing import ID_LENGTH, SCOPE_TAG_LENGTH, scope_tag
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.fold import Raised, ScopeState
from dripstone.projections.store import Store

SHORTEST_ID = SCOPE_TAG_LENGTH

T = TypeVar("T")


def starting(prefix: str, ids: Iterable[str]) -> list[str]:
    return [each for each in ids if each.startswith(prefix)] if len(prefix) >= SHORTEST_ID else []


def only(found: list[T], kind: str, prefix: str, listing: str) -> T:
    """`listing` is the command that shows what there is."""
    if len(found) > 1:
        raise InputError(f"{len(found):,} ids start with {prefix!r}: give more of it")
    if not found:
        short = f" (give at least {SHORTEST_ID} characters)" if len(prefix) < SHORTEST_ID else ""
        raise InputError(f"there is no {kind} {prefix!r}{short}; `dripstone {listing}` lists them")
    return found[0]


def entries_by(store: Store, prefix: str, scope: str | None = None) -> list[tuple[ScopeState, EntryState]]:
    tag = prefix[:SCOPE_TAG_LENGTH]
    names = [name for name in store.directory.numbers if scope in (None, name) and scope_tag(name) == tag]
    states = [store.state(store.directory.numbers[name]) for name in names]
    if len(prefix) == ID_LENGTH:
        return [(state, entry) for state in states if (entry := state.vault.index.by_id.get(prefix))]
    return [(state, entry) for state in states for entry in state.data.entries if entry.id.startswith(prefix)]


def all_candidates(store: Store, scope: str | None = None) -> list[tuple[ScopeState, Raised]]:
    found = [(state, raised) for state in store.states(scope) for raised in state.data.candidates]
    return sorted(found, key=lambda each: each[1].seq)


def candidates_by(store: Store, prefix: str, scope: str | None = None) -> Iterator[tuple[ScopeState, Raised]]:
    if len(prefix) >= SHORTEST_ID:
        yield from (each for each in all_candidates(store, scope) if each[1].candidate.candidate_id.startswith(prefix))
