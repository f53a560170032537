"""The words behind an article's questions, some of which are recorded turns."""

from dripstone.events.schema.knowledge import Phrasing
from dripstone.projections.scope.rows import Turn, turn_row
from dripstone.projections.store import Store


def resolved(store: Store, phrasing: Phrasing) -> str | Turn | None:
    """The typed text, or the turn. None once that is erased."""
    return phrasing if isinstance(phrasing, str) else turn_row(store.event(phrasing))


def words_of(store: Store, phrasing: Phrasing) -> str:
    """Empty once its turn is erased."""
    found = resolved(store, phrasing) or ""
    return found if isinstance(found, str) else found.text


def title_of(store: Store, seq: int) -> str:
    """A recorded question as a title, on one line. Empty once it is erased."""
    return " ".join(words_of(store, seq).split())
