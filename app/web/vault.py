"""What people have stated: the vault, its conflicts, and a reviewer's rulings."""

from starlette.responses import Response

from dripstone.events.errors import InputError, NotFoundError, RefusedError
from dripstone.replay.audit.entry_story import EntryStory
from dripstone.services.memory.browsing import Listing
from dripstone.web.plot import energy_plot
from dripstone.web.visit import CARDS_PER_PAGE, Visit

MOST_RECALLED = 1_000
ERASURES_SHOWN = 3


def vault(visit: Visit) -> Response:
    memory, paging, status = visit.memory, visit.paging(), visit["status"] or None
    scopes = memory.find_scopes(visit["scope"])
    scope = visit["scope"] or (scopes.rows[0] if scopes.total == 1 else "")
    recalled = []
    if visit["q"] and scope:
        recalled = memory.recall(visit["q"], scope=scope, top_k=MOST_RECALLED, min_status=status or "falsified")
    if visit["q"]:
        matching = [entry for entry in recalled if status in (None, entry.status)]
        listing = Listing(matching[paging.offset : paging.end], len(matching))
    else:
        listing = memory.browse_entries(scope=scope or None, status=status, offset=paging.offset, limit=paging.size)
    cut_at = MOST_RECALLED if len(recalled) == MOST_RECALLED else None
    return visit.page("vault", listing=listing, paging=paging, scope=scope, scopes=scopes, cut_at=cut_at)


def conflicts(visit: Visit) -> Response:
    paging = visit.paging(size=CARDS_PER_PAGE)
    return visit.page(
        "conflicts", listing=visit.memory.conflicts(offset=paging.offset, limit=paging.size), paging=paging
    )


def entry(visit: Visit, story: EntryStory) -> Response:
    erasures = [event for seq in story.erasures[-ERASURES_SHOWN:] for event in visit.memory.tail(seq, limit=1)]
    plot = energy_plot(story) if story.history else None
    return visit.page("entry", story=story, plot=plot, erasures=erasures, paging=visit.paging())


def rule(visit: Visit) -> Response:
    memory, entry_id = visit.memory, visit["id"]
    try:
        match visit["decision"]:
            case "falsify":
                memory.falsify(entry_id, reviewer=visit["reviewer"], status=visit["status"] or None)
            case "reinstate":
                memory.reinstate(entry_id, reviewer=visit["reviewer"])
            case _:
                raise InputError("choose falsify or reinstate")
    except RefusedError as error:
        return ruling(visit, error)
    return visit.redirect(f"/ruling/{entry_id}", back=visit.back)


def ruling(visit: Visit, error: RefusedError | None = None) -> Response:
    """What the last ruling on an entry did. It has a page to itself, where a stray click can rule on nothing else."""
    memory = visit.memory
    story = memory.audit(visit["id"], limit=1)
    if not isinstance(story, EntryStory):
        raise NotFoundError(f"there is no entry {visit['id']!r}", kind="entry")
    event = next(memory.tail(story.last_ruling, limit=1)) if story.last_ruling and not error else None
    left = memory.conflicts(limit=0).total
    return visit.page("ruling", error, story=story, event=event, left=left)
