"""Checks of a replay against independent sources: clifford's algebra, and the caches that live runs left."""

from dripstone.events.storage.caches import ALL_SCOPES
from dripstone.events.storage.log import Log
from dripstone.projections.recall.nearest import versor_of
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.store import DIRECTORY, SCOPE_VIEWS, STATE, STORE_VIEWS, Store
from dripstone.replay.verify.closure import unclosed


def versor_problems(states: dict[int, ScopeState]) -> list[str]:
    entries = [(entry, state) for state in states.values() for entry in state.data.entries]
    if not entries:
        return []
    failing = unclosed(versor_of(entry, state.moments) for entry, state in entries)
    return [f"the versor of entry {entries[row][0].id} is not a unit versor" for row in failing]


def cache_problems(log: Log, until: int, states: dict[int, ScopeState], across_scopes: bool) -> list[str]:
    """Caches that would be believed, and yet differ from what the log gives."""
    names = set(log.cache_names())
    if not names:
        return []
    cached, fresh = Store(log, until), Store(log, until, cached=False)
    cached.refresh()
    fresh.refresh()
    if cached.directory.to_bytes() != fresh.directory.to_bytes():
        return [_differs(DIRECTORY)] if across_scopes else []
    views = [(kind, scope) for scope in states for kind in SCOPE_VIEWS]
    views += [(kind, ALL_SCOPES) for kind in STORE_VIEWS if across_scopes]
    problems = []
    for kind, scope in views:
        if (name := cached.cache_name(kind, scope)) in names:
            believed = cached.state(scope) if kind is STATE else cached.view(kind, scope)
            derived = states[scope] if kind is STATE else fresh.view(kind, scope)
            if believed.to_bytes() != derived.to_bytes():
                problems.append(_differs(name))
            cached.unload(scope)
            fresh.unload(scope)
    return problems


def _differs(name: str) -> str:
    return f"cache/{name} differs from a full replay: delete the cache folder, which is rebuilt from the log"
