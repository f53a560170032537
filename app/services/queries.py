"""Asking what a store remembers."""

from datetime import datetime, timedelta

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import MAX_TEXT, ROLES, check_text, instant
from dripstone.events.schema.readings import SELF
from dripstone.events.schema.turns import EpistemicStatus, Role
from dripstone.handlers.reading import lemmas, terms_in
from dripstone.handlers.rules.algebra import components
from dripstone.projections import lookup
from dripstone.projections.lookup import scope_number
from dripstone.projections.recall.nearest import versor_of
from dripstone.projections.scope.rows import Entry, Turn, entry_row, turn_row
from dripstone.projections.store import SEARCH, Store
from dripstone.services.checks import check_count, check_limit, page

_EARLIEST = instant(datetime.min + timedelta.resolution)
_TURNS_AT_ONCE = 10_000
_FIRST_PERSON = {"i", "me", "my", "myself", "we", "us", "our"}


def as_status(status: EpistemicStatus | str) -> EpistemicStatus:
    try:
        return EpistemicStatus(str(status).lower())
    except ValueError:
        raise InputError(f"a status is one of {', '.join(EpistemicStatus)}") from None


def entries(
    store: Store, *, scope: str, status: EpistemicStatus | str | None = None, offset: int = 0, limit: int | None = None
) -> list[Entry]:
    """One scope's vault, oldest first."""
    check_text("scope", scope)
    return _entries(store, scope, status, offset, limit)


def all_entries(
    store: Store, *, status: EpistemicStatus | str | None = None, offset: int = 0, limit: int | None = None
) -> list[Entry]:
    """Every scope's vault, for an operator."""
    return _entries(store, None, status, offset, limit)


def recall(
    store: Store,
    text: str,
    *,
    scope: str,
    top_k: int = 5,
    min_status: EpistemicStatus | str = EpistemicStatus.CONTESTED,
) -> list[Entry]:
    """The closest entries among those whose terms relate to the text's."""
    check_text("text", text, MAX_TEXT, may_be_empty=True)
    check_count("top_k", top_k)
    least = as_status(min_status or EpistemicStatus.CONTESTED)
    if (number := scope_number(store, scope)) is None:
        return []
    terms = terms_in(text, store.shared.now.lexicon) or [SELF] * bool(_FIRST_PERSON & set(lemmas(text)))
    found = store.recall(number).by_terms(list(dict.fromkeys(terms)), top_k, least)
    return [entry_row(store.state(number), entry, score) for entry, score in found]


def similar(
    store: Store, entry_id: str, *, top_k: int = 5, min_status: EpistemicStatus | str = EpistemicStatus.CONTESTED
) -> list[Entry]:
    """The entries of the same scope whose versors are closest to this one's, itself included."""
    check_count("top_k", top_k)
    state, entry = lookup.find_entry(store, entry_id)
    recall = store.recall(store.directory.numbers[state.data.name or ""])
    found = recall.by_versor(versor_of(entry, state.moments), top_k, as_status(min_status))
    return [entry_row(state, each, score) for each, score in found]


def versor(store: Store, entry_id: str) -> tuple[float, ...]:
    """An entry's 32 components in Cl(4,1), in clifford's order of blades."""
    state, entry = lookup.find_entry(store, entry_id)
    return components(versor_of(entry, state.moments))


def search(
    store: Store,
    text: str,
    *,
    scope: str,
    top_k: int = 10,
    speaker: str | None = None,
    role: Role | None = None,
    since: datetime | str | None = None,
    before: datetime | str | None = None,
) -> list[Turn]:
    """Ranked full-text search over a scope's turns."""
    check_text("text", text, MAX_TEXT, may_be_empty=True)
    check_count("top_k", top_k)
    if role is not None and role not in ROLES:
        raise InputError("role must be user, assistant or tool")
    start = instant(since) if since else None
    end = max(instant(before), _EARLIEST) - timedelta.resolution if before else None
    if (number := scope_number(store, scope)) is None:
        return []
    matches = store.view(SEARCH, number).search(text, top_k, speaker=speaker, role=role, since=start, until=end)
    events = {event.seq: event for event in store.fetch(sorted(match.seq for match in matches))}
    return [turn for match in matches if (turn := turn_row(events[match.seq], match.score))]


def turns(store: Store, *, scope: str, offset: int = 0, limit: int | None = None) -> list[Turn]:
    """A scope's turns, oldest first. `offset` counts its events, of which a few are not turns."""
    check_count("offset", offset)
    check_limit("limit", limit)
    number = scope_number(store, scope)
    seqs, step = store.directory.seqs(number) if number else [], limit or _TURNS_AT_ONCE
    events = (event for at in range(offset, len(seqs), step) for event in store.fetch(seqs[at : at + step]))
    return page(filter(None, map(turn_row, events)), 0, limit)


def _entries(store: Store, scope: str | None, status: str | None, offset: int, limit: int | None) -> list[Entry]:
    wanted = status and as_status(status)
    found = ((s, e) for s in store.states(scope) for e in s.data.entries if not wanted or e.status is wanted)
    return [entry_row(*each) for each in page(found, offset, limit)]
