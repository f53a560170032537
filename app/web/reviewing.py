"""Proposals: their list, what one would change, and the decision."""

from collections import Counter
from typing import get_args

from starlette.responses import Response

from dripstone.events.errors import DripstoneError, InputError, NotFoundError, RefusedError
from dripstone.projections.shared.differences import Difference
from dripstone.projections.shared.fold import ProposalState
from dripstone.replay.audit.stories import ProposalStory
from dripstone.replay.gate.proposals import Proposal
from dripstone.web.visit import CARDS_PER_PAGE, Visit

STATES = get_args(ProposalState)


def to_proposal(visit: Visit, proposal: Proposal, **news: str) -> Response:
    return visit.redirect(f"/audit/{proposal.id}", back=visit.back, **news)


def proposals(visit: Visit) -> Response:
    paging, state = visit.paging(), next((each for each in STATES if each == visit["state"]), None)
    rows = visit.memory.proposals(state, offset=paging.offset, limit=paging.size + 1, newest_first=True)
    return visit.page("proposals", rows=rows, paging=paging, states=STATES, state=state)


def proposal(visit: Visit, story: ProposalStory, error: DripstoneError | None = None) -> Response:
    memory, shown = visit.memory, story.proposal
    differences = memory.differences(shown.id)
    pagings = {name: visit.paging(name, CARDS_PER_PAGE) for name in ("changes", "cases", "reasons", "readings")}
    pagings["answers"] = visit.paging("answers")
    return visit.page(
        "proposal",
        story=story,
        pagings=pagings,
        changed=_by_subject(differences),
        counts=Counter((each.action, each.kind) for each in differences),
        answers=memory.changed_answers(shown.id, pagings["answers"].size, pagings["answers"].offset),
        readings=memory.newly_read(shown.id),
        error=error,
    )


def review(visit: Visit) -> Response:
    memory, proposal_id, reviewer, note = visit.memory, visit["id"], visit["reviewer"], visit["note"]
    moves = {seq: place for seq in visit.numbers("listed") if (place := visit[f"move-{seq}"])}
    title, text = visit.changed("title"), visit.changed("text")
    try:
        # What she has changed has not been through the gate, so Accept shows it to her first.
        if visit["decision"] in ("accept", "revise") and (moves or title is not None or text is not None):
            questions, not_for = ([seq for seq in moves if moves[seq] == place] for place in ("questions", "not_for"))
            revised = memory.revise(
                proposal_id, title=title, text=text, questions=questions, not_for=not_for, author=visit.reviewer
            )
            return to_proposal(visit, revised, done="revised")
        match visit["decision"]:
            case "accept":
                decided = memory.accept(proposal_id, reviewer=reviewer, note=note, seen=visit.number("seen", 0) or None)
            case "reject":
                decided = memory.reject(proposal_id, reviewer=reviewer, note=note)
            case "withdraw":
                decided = memory.withdraw(proposal_id, reviewer=reviewer, note=note)
            case "check":
                decided = memory.regate(proposal_id)
            case "revise":
                raise InputError("reword it, or move a question, first")
            case _:
                raise InputError("choose accept, reject or withdraw")
    except (InputError, RefusedError) as error:
        return _again(visit, error)
    return to_proposal(visit, decided)


def propose(visit: Visit) -> Response:
    memory, candidate, author = visit.memory, visit["candidate"], visit.reviewer
    results = [memory.propose(candidate, author=author)] if candidate else memory.propose_all(author=author)
    return visit.page("proposed", results=results)


def _by_subject(differences: list[Difference]) -> list[list[Difference]]:
    """An article with its questions, a term with its synonyms, and so on."""
    subjects: dict[str, list[Difference]] = {}
    for each in differences:
        subjects.setdefault(each.id or each.name, []).append(each)
    return list(subjects.values())


def _again(visit: Visit, error: DripstoneError) -> Response:
    """The proposal as it is now, under the reason why nothing was done."""
    story = visit.memory.audit(visit["id"])
    if not isinstance(story, ProposalStory):
        raise NotFoundError(f"there is no proposal {visit['id']!r}", kind="proposal")
    return proposal(visit.at(f"/audit/{story.proposal.id}"), story, error)
