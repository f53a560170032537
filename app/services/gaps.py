"""What people ask that nothing answers."""

from dripstone.handlers.rules.discovery import DiscoveryCandidate
from dripstone.projections import lookup
from dripstone.projections.gaps import leads
from dripstone.projections.lookup import scope_number
from dripstone.projections.store import Store
from dripstone.services.checks import check_limit


def candidates(store: Store, *, scope: str | None = None) -> list[DiscoveryCandidate]:
    return [raised.candidate for _, raised in lookup.all_candidates(store, scope)]


def gaps(store: Store, *, scope: str | None = None, limit: int | None = 20) -> list[leads.Gap]:
    """Unanswered questions, ranked by how many people asked."""
    check_limit("limit", limit)
    number = None if scope is None else scope_number(store, scope)
    return [] if scope is not None and number is None else leads.gaps(store, number, limit)
