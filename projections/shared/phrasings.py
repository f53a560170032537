"""The words behind an article's questions, some of which are recorded turns."""

from msgspec.structs import replace

from dripstone.events.schema.knowledge import Phrasing
from dripstone.events.schema.types import ChangeProposed, TurnRecorded
from dripstone.handlers.likeness.requests import title_in
from dripstone.projections.scope.rows import Turn, turn_row
from dripstone.projections.store import Store

ERASED = "(erased)"


def resolved(store: Store, phrasing: Phrasing) -> str | Turn | None:
    """The typed text, or the turn. None once that is erased."""
    return phrasing if isinstance(phrasing, str) else turn_row(store.event(phrasing))


def words_of(store: Store, phrasing: Phrasing) -> str:
    """Empty once its turn is erased."""
    found = resolved(store, phrasing) or ""
    return found if isinstance(found, str) else found.text


def title_of(store: Store, seq: int | None) -> str:
    """A recorded question as a title, on one line. Empty once it is erased."""
    return title_in(text) if seq and (text := words_of(store, seq)) else ""


def is_partly_forgotten(store: Store, seq: int) -> bool:
    """Whether its speaker has had some of this turn forgotten. If so, it must not become a title."""
    event = store.event(seq)
    if not (isinstance(event, TurnRecorded) and (forgotten := store.state(event.scope).data.forgotten)):
        return False
    earlier = store.fetch([each for each in store.directory.seqs(event.scope) if each <= seq])
    return sum(isinstance(each, TurnRecorded) for each in earlier) in forgotten


def titled(store: Store, proposed: ChangeProposed) -> ChangeProposed:
    """With the words of a title that the proposal only refers to. That is for showing and trying, never for storing."""
    if all(article.title for article in proposed.change.articles):
        return proposed
    record = store.shared.proposals.get(proposed.id)
    copied = record.review.title if record and record.review else ""
    articles = tuple(
        replace(each, title=each.title or copied or title_of(store, each.title_from) or ERASED)
        for each in proposed.change.articles
    )
    return replace(proposed, change=replace(proposed.change, articles=articles))
