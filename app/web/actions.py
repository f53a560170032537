"""What each form does."""

from urllib.parse import quote

from starlette.responses import Response

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Chain
from dripstone.events.schema.readings import Intent
from dripstone.web.visit import REVIEWER_COOKIE, Visit


def teach(visit: Visit) -> Response:
    memory, sentence = visit.memory, visit["sentence"]
    try:
        if visit["intent"] == Intent.DEFINITION:
            proposal = memory.define(visit["subject"], sentence)
        elif visit["object"].strip():
            parts = visit["subject"], Intent.UNKNOWN, visit["connective"], visit["object"]
            proposal = memory.teach(Chain(*parts, state=visit["state"] or None, sentence=sentence))
        else:
            proposal = memory.teach(sentence, supersedes=visit["supersedes"].split())
    except InputError as error:
        return visit.page("teach", 400, error=error)
    return visit.redirect(f"/audit/{proposal.id}")


def propose(visit: Visit) -> Response:
    memory = visit.memory
    results = [memory.propose(visit["candidate"])] if visit["candidate"] else memory.propose_all()
    return visit.page("proposed", results=results)


def review(visit: Visit) -> Response:
    memory = visit.memory
    decide = {"accept": memory.accept, "reject": memory.reject, "withdraw": memory.withdraw}.get(visit["decision"])
    if decide is None:
        raise InputError("choose accept, reject or withdraw")
    return _decided(visit, f"/audit/{decide(visit['id'], reviewer=visit['reviewer'], note=visit['note']).id}")


def rule(visit: Visit) -> Response:
    decide = {"falsify": visit.memory.falsify, "reinstate": visit.memory.reinstate}.get(visit["decision"])
    if decide is None:
        raise InputError("choose falsify or reinstate")
    entry = decide(visit["id"], reviewer=visit["reviewer"])
    return _decided(visit, "/conflicts" if visit["from"] == "conflicts" else f"/audit/{entry.id}")


def verify(visit: Visit) -> Response:
    visit.verifier.start()
    return visit.redirect("/log")


def _decided(visit: Visit, next_page: str) -> Response:
    response = visit.redirect(next_page)
    response.set_cookie(REVIEWER_COOKIE, quote(visit["reviewer"]), path=visit.root, httponly=True, samesite="strict")
    return response
