"""What each page shows. None of these writes."""

from starlette.responses import Response

from dripstone.replay.audit.entry_story import EntryStory
from dripstone.replay.audit.stories import CandidateStory, ChainStory, ProposalStory
from dripstone.web.plot import energy_plot
from dripstone.web.visit import PAGE_SIZE, Visit

GAPS_SHOWN = 20
SCOPES_OFFERED = 500
ANSWERS_SHOWN = 10


def queue(visit: Visit) -> Response:
    memory, limit = visit.memory, visit.number("gaps", GAPS_SHOWN)
    return visit.page("queue", pending=memory.proposals("pending"), gaps=memory.gaps(limit=limit + 1), limit=limit)


def proposals(visit: Visit) -> Response:
    return visit.page("proposals", rows=visit.memory.proposals()[::-1][visit.offset :][: PAGE_SIZE + 1])


def corpus(visit: Visit) -> Response:
    return visit.page("corpus", rows=visit.memory.corpus(active_only=False)[::-1][visit.offset :][: PAGE_SIZE + 1])


def vault(visit: Visit) -> Response:
    memory, (scope, scopes), status = visit.memory, _scopes(visit), visit["status"] or None
    if visit["q"]:
        found = memory.recall(visit["q"], scope=scope, top_k=1_000, min_status=status or "contested") if scope else []
        rows = [entry for entry in found if status in (None, entry.status)][visit.offset :][: PAGE_SIZE + 1]
    elif scope:
        rows = memory.entries(scope=scope, status=status, offset=visit.offset, limit=PAGE_SIZE + 1)
    else:
        rows = memory.all_entries(status=status, offset=visit.offset, limit=PAGE_SIZE + 1)
    return visit.page("vault", rows=rows, scope=scope, scopes=scopes)


def conflicts(visit: Visit) -> Response:
    rows = visit.memory.all_entries(status="contested", offset=visit.offset, limit=PAGE_SIZE + 1)
    stories, shown = [], set[str]()
    for entry in rows[:PAGE_SIZE]:
        if entry.id not in shown and isinstance(story := visit.memory.audit(entry.id, scope=entry.scope), EntryStory):
            stories.append(story)
            shown.update(rival.id for rival in story.conflicts_with)
    return visit.page("conflicts", rows=rows, stories=stories)


def turns(visit: Visit) -> Response:
    memory, (scope, scopes) = visit.memory, _scopes(visit)
    rows = []
    if scope and visit["q"]:
        rows = memory.search(visit["q"], scope=scope, top_k=visit.offset + PAGE_SIZE + 1)[visit.offset :]
    elif scope:
        rows = memory.turns(scope=scope, offset=visit.offset, limit=PAGE_SIZE + 1)
    return visit.page("turns", rows=rows, scope=scope, scopes=scopes)


def audit(visit: Visit) -> Response:
    memory = visit.memory
    match story := memory.audit(visit["id"], scope=visit["scope"] or None):
        case EntryStory():
            return visit.page("entry", story=story, plot=energy_plot(story))
        case ProposalStory(proposal):
            answers, readings = memory.changed_answers(proposal.id, ANSWERS_SHOWN), memory.newly_read(proposal.id)
            return visit.page("proposal", story=story, answers=answers, readings=readings)
        case ChainStory():
            return visit.page("chain", story=story)
        case CandidateStory():
            return visit.page("candidate", story=story)
    return visit.page("event", story=story)


def log(visit: Visit) -> Response:
    if visit.verifier.result is None:
        visit.verifier.start()
    return _log(visit, "log")


def log_live(visit: Visit) -> Response:
    """The whole window each time, so that what an erasure blanks also leaves the screen."""
    return _log(visit, "log_live")


def _log(visit: Visit, template: str) -> Response:
    head = visit.memory.seq
    last = head - visit.offset
    start = max(1, last - PAGE_SIZE + 1)
    events = [event for _, event in zip(range(start, last + 1), visit.memory.tail(start), strict=False)]
    return visit.page(template, events=events[::-1], head=head, more=start > 1)


def _scopes(visit: Visit) -> tuple[str, list[str]]:
    scopes = visit.memory.scopes()
    return visit["scope"] or (scopes[0] if len(scopes) == 1 else ""), scopes[:SCOPES_OFFERED]
