"""What people ask that has no answer: the queue of gaps, one gap's form, and the overview."""

from starlette.responses import Response

from dripstone.events.errors import DripstoneError, InputError, RefusedError
from dripstone.web.reviewing import to_proposal
from dripstone.web.visit import CARDS_PER_PAGE, Visit

WAITING_SHOWN = 3
QUESTIONS_AT_ONCE = 50
ARTICLES_OFFERED = 10


def queue(visit: Visit) -> Response:
    memory, paging = visit.memory, visit.paging(size=CARDS_PER_PAGE)
    search, dismissed = visit["q"] or None, bool(visit["dismissed"])
    if visit["with"] and not search:
        gaps = memory.similar_gaps(visit["with"], limit=paging.size, leads=False)
        total = len(gaps)
    else:
        gaps = memory.gaps(search=search, dismissed=dismissed, offset=paging.offset, limit=paging.size, leads=False)
        total = memory.count_gaps(search=search, dismissed=dismissed)
    return visit.page(
        "queue",
        gaps=gaps,
        total=total,
        paging=paging,
        waiting=memory.proposals("pending", limit=WAITING_SHOWN + 1, newest_first=True),
        waiting_shown=WAITING_SHOWN,
        merging=memory.gap(visit["with"]) if visit["with"] else None,
    )


def tidy(visit: Visit) -> Response:
    """Dismiss, restore or merge the gaps that are ticked."""
    memory, ticked, reviewer = visit.memory, list(dict.fromkeys(visit.fields.getlist("gap"))), visit.reviewer
    if visit["do"] == "merge":
        if len(ticked) < 2:
            return visit.redirect(visit.back or "/", done="too few")
        return visit.redirect(visit.back or "/", done="merged", to=memory.merge_gaps(*ticked, reviewer=reviewer).id)
    change = {"dismiss": memory.dismiss_gap, "restore": memory.restore_gap}.get(visit["do"])
    if change is None:
        raise InputError("choose dismiss, restore or merge")
    changed = " ".join(change(gap_id, reviewer=reviewer).id for gap_id in ticked)
    return visit.redirect(visit.back or "/", done=visit["do"] if changed else "none ticked", to=changed)


def gap(visit: Visit, error: DripstoneError | None = None) -> Response:
    """The form comes back here with all that was typed and ticked, after an error or a button that proposes nothing."""
    memory = visit.memory
    found, shown = memory.gap(visit["id"]), visit.numbers("shown")
    limit = max(QUESTIONS_AT_ONCE, len(shown) + QUESTIONS_AT_ONCE * (visit["do"] == "more"))
    adding = visit["do"] == "find" or (bool(visit["adding"]) and visit["do"] != "write")
    if visit["find"]:
        offered = memory.articles(search=visit["find"], limit=ARTICLES_OFFERED)
    else:
        offered = [memory.article(each) for each in found.suggested]
    return visit.page(
        "gap",
        gap=found,
        asked=memory.asked(found.id, limit=limit),
        unticked=set(shown) - set(visit.numbers("ticked")),
        draft=next((lead for lead in found.leads if str(lead.seq) == (visit["draft"] or visit["lead"])), None),
        adding=adding,
        offered=offered,
        error=error,
    )


def answer(visit: Visit) -> Response:
    """Propose a new article for a gap, or add its questions to one that exists."""
    if visit["do"] != "propose" and not visit["add_to"]:
        return gap(visit)
    memory, ticked = visit.memory, visit.numbers("ticked")
    unticked = [seq for seq in visit.numbers("shown") if seq not in ticked]
    questions: list[int | str] = [*ticked, *visit.lines("questions")]
    try:
        if not ticked:
            raise InputError("tick at least one of the questions")
        if visit["add_to"]:
            proposal = memory.edit_article(
                visit["add_to"], gap=visit["id"], questions=questions, not_for=unticked, author=visit.reviewer
            )
        else:
            proposal = memory.teach(
                visit["text"],
                title=visit["title"],
                questions=questions,
                not_for=unticked,
                gap=visit["id"],
                lead=visit.number("lead", 0) or None,
                author=visit.reviewer,
            )
    except (InputError, RefusedError) as error:
        return gap(visit, error)
    return to_proposal(visit, proposal)


def overview(visit: Visit) -> Response:
    return visit.page("overview", coverage=visit.memory.coverage())
