"""The calls of `Runtime` that ask what it remembers."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import islice

from msgspec import Struct

from dripstone.access import Access, check_count, scope_number
from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import RuntimeConfig
from dripstone.events.schema.messages import MAX_TEXT, ROLES, check_text, instant
from dripstone.events.schema.readings import SELF
from dripstone.events.schema.turns import EpistemicStatus, Role
from dripstone.handlers.reading import lemmas, terms_in
from dripstone.handlers.rules.algebra import components
from dripstone.handlers.rules.discovery import DiscoveryCandidate
from dripstone.projections import lookup
from dripstone.projections.gaps import leads
from dripstone.projections.recall.nearest import versor_of
from dripstone.projections.scope.rows import Entry, Turn, entry_row, turn_row
from dripstone.projections.store import SEARCH
from dripstone.replay.audit.effects import LoggedEvent, logged_event
from dripstone.replay.audit.stories import Story, audit

_EARLIEST = instant(datetime.min + timedelta.resolution)
_TURNS_AT_ONCE = 10_000
_FIRST_PERSON = {"i", "me", "my", "myself", "we", "us", "our"}


class Status(Struct, frozen=True):
    events: int
    turns: int
    scopes: int
    entries: dict[str, int]
    candidates: int
    chains: int
    pending_proposals: int
    packs: list[str]
    erasures: int
    erased_turns: int
    settings: RuntimeConfig


def as_status(status: EpistemicStatus | str) -> EpistemicStatus:
    try:
        return EpistemicStatus(str(status).lower())
    except ValueError:
        raise InputError(f"a status is one of {', '.join(EpistemicStatus)}") from None


class Queries(Access):
    @property
    def config(self) -> RuntimeConfig:
        with self._reading() as store:
            return store.shared.now.settings

    @property
    def seq(self) -> int:
        """That of the last event."""
        with self._reading() as store:
            return store.position

    def scopes(self) -> list[str]:
        with self._reading() as store:
            return sorted(store.directory.numbers)

    def status(self) -> Status:
        with self._reading() as store:
            directory, shared, states = store.directory, store.shared, list(store.states())
            counts = Counter(entry.status for state in states for entry in state.data.entries)
            return Status(
                store.position,
                directory.turns,
                len(directory.numbers),
                {status.value: counts[status] for status in EpistemicStatus},
                sum(len(state.data.candidates) for state in states),
                len(shared.now.active_chains()),
                sum(record.state == "pending" for record in shared.proposals.values()),
                list(shared.packs),
                len(directory.erasures),
                directory.erased_turns,
                shared.now.settings,
            )

    def entries(
        self, *, scope: str, status: EpistemicStatus | str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Entry]:
        """One scope's vault, oldest first."""
        check_text("scope", scope)
        return self._entries(scope, status, offset, limit)

    def all_entries(
        self, *, status: EpistemicStatus | str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Entry]:
        """Every scope's vault, for an operator."""
        return self._entries(None, status, offset, limit)

    def recall(
        self, text: str, *, scope: str, top_k: int = 5, min_status: EpistemicStatus | str = EpistemicStatus.CONTESTED
    ) -> list[Entry]:
        """The closest entries among those whose terms relate to the text's."""
        check_text("text", text, MAX_TEXT, may_be_empty=True)
        check_count("top_k", top_k)
        least = as_status(min_status or EpistemicStatus.CONTESTED)
        with self._reading() as store:
            if (number := scope_number(store, scope)) is None:
                return []
            terms = terms_in(text, store.shared.now.lexicon) or [SELF] * bool(_FIRST_PERSON & set(lemmas(text)))
            found = store.recall(number).by_terms(list(dict.fromkeys(terms)), top_k, least)
            return [entry_row(store.state(number), entry, score) for entry, score in found]

    def similar(
        self, entry_id: str, *, top_k: int = 5, min_status: EpistemicStatus | str = EpistemicStatus.CONTESTED
    ) -> list[Entry]:
        """The entries of the same scope whose versors are closest to this one's, itself included."""
        check_count("top_k", top_k)
        with self._reading() as store:
            state, entry = lookup.only(lookup.entries_by(store, entry_id), "entry", entry_id, "vault")
            recall = store.recall(store.directory.numbers[state.data.name or ""])
            found = recall.by_versor(versor_of(entry, state.moments), top_k, as_status(min_status))
            return [entry_row(state, each, score) for each, score in found]

    def versor(self, entry_id: str) -> tuple[float, ...]:
        """An entry's 32 components in Cl(4,1), in clifford's order of blades."""
        with self._reading() as store:
            state, entry = lookup.only(lookup.entries_by(store, entry_id), "entry", entry_id, "vault")
            return components(versor_of(entry, state.moments))

    def search(
        self,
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
        with self._reading() as store:
            if (number := scope_number(store, scope)) is None:
                return []
            matches = store.view(SEARCH, number).search(text, top_k, speaker=speaker, role=role, since=start, until=end)
            events = {event.seq: event for event in store.fetch(sorted(match.seq for match in matches))}
            return [turn for match in matches if (turn := turn_row(events[match.seq], match.score))]

    def turns(self, *, scope: str, offset: int = 0, limit: int | None = None) -> list[Turn]:
        """A scope's turns, oldest first. `offset` counts its events, of which a few are not turns."""
        check_count("offset", offset)
        check_count("limit", limit)
        with self._reading() as store:
            number = scope_number(store, scope)
            seqs, step = store.directory.seqs(number) if number else [], limit or _TURNS_AT_ONCE
            events = (event for at in range(offset, len(seqs), step) for event in store.fetch(seqs[at : at + step]))
            return list(islice(filter(None, map(turn_row, events)), limit))

    def candidates(self, *, scope: str | None = None) -> list[DiscoveryCandidate]:
        with self._reading() as store:
            return [raised.candidate for _, raised in lookup.all_candidates(store, scope)]

    def gaps(self, *, scope: str | None = None, limit: int | None = 20) -> list[leads.Gap]:
        """Unanswered questions, ranked by how many people asked."""
        check_count("limit", limit)
        with self._reading() as store:
            number = None if scope is None else scope_number(store, scope)
            return [] if scope is not None and number is None else leads.gaps(store, number, limit)

    def audit(self, id: str, *, scope: str | None = None) -> Story:
        """With `scope`, only what belongs to that scope is found."""
        check_text("id", id)
        with self._reading() as store:
            return audit(store, id, scope)

    def erasures(self) -> list[LoggedEvent]:
        with self._reading() as store:
            return [logged_event(store, event) for event in store.fetch(store.directory.erasures)]

    def _entries(self, scope: str | None, status: str | None, offset: int, limit: int | None) -> list[Entry]:
        check_count("offset", offset)
        check_count("limit", limit)
        wanted = status and as_status(status)
        with self._reading() as store:
            found = ((s, e) for s in store.states(scope) for e in s.data.entries if not wanted or e.status is wanted)
            return [entry_row(*each) for each in islice(found, offset, None if limit is None else offset + limit)]
