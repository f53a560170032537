"""What has been taught: articles and chains, the forms that propose them, and a box to try a question."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from dripstone.events.errors import DripstoneError, InputError, RefusedError
from dripstone.web.reviewing import to_proposal
from dripstone.web.visit import Visit

LONGEST_NAME = 200  # in bytes, which file systems limit


def articles(visit: Visit, error: DripstoneError | None = None) -> Response:
    paging = visit.paging()
    rows = visit.memory.articles(
        search=visit["q"], active_only=not visit["retired"], offset=paging.offset, limit=paging.size + 1
    )
    return visit.at("/articles").page("articles", error, rows=rows, paging=paging)


def blank(visit: Visit) -> Response:
    return visit.page("write")


def write(visit: Visit) -> Response:
    try:
        proposal = visit.memory.teach(
            visit["text"],
            title=visit["title"],
            questions=visit.lines("questions"),
            not_for=visit.lines("not_for"),
            supersedes=visit["supersedes"].split(),
            author=visit.reviewer,
        )
    except (InputError, RefusedError) as error:
        return visit.page("write", error=error)
    return to_proposal(visit, proposal)


def edit(visit: Visit) -> Response:
    memory = visit.memory
    try:
        proposal = memory.edit_article(
            visit["id"],
            title=visit.changed("title"),
            text=visit.changed("text"),
            questions=visit.lines("questions"),
            not_for=visit.lines("not_for"),
            remove=[*visit.numbers("remove_turn"), *visit.fields.getlist("remove_text")],
            author=visit.reviewer,
        )
    except (InputError, RefusedError) as error:
        return visit.page("article", story=memory.audit(memory.article(visit["id"]).id), error=error)
    return to_proposal(visit, proposal)


def retire(visit: Visit) -> Response:
    return to_proposal(visit, visit.memory.retire(visit["id"], author=visit.reviewer))


def upload(visit: Visit) -> Response:
    if visit.upload is None:
        return articles(visit, InputError("choose a file to upload"))
    # The name matters: its ending gives the format, and a later file of the same name takes this one's place.
    name = re.sub(
        r"[/\\:\0]|^\.", "_", visit.upload.name.encode(errors="replace")[-LONGEST_NAME:].decode(errors="ignore")
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(visit.upload.content)
        try:
            proposal, tally = visit.memory.import_faq(path, author=visit.reviewer)
        except (InputError, RefusedError) as error:
            return articles(visit, InputError(str(error).replace(str(path), name)))
    return visit.page("uploaded", name=name, proposal=proposal, tally=tally)


def chains(visit: Visit, error: DripstoneError | None = None) -> Response:
    paging, rows = visit.paging(), visit.memory.corpus(active_only=False)[::-1]
    return visit.at("/corpus").page(
        "chains", error, rows=rows[paging.offset : paging.end], total=len(rows), paging=paging
    )


def teach_chain(visit: Visit) -> Response:
    """Or with a term, define that."""
    memory, replaced = visit.memory, visit["supersedes"]
    try:
        if "term" in visit.fields:
            proposal = memory.define(visit["term"], visit["definition"], author=visit.reviewer)
        else:
            proposal = memory.teach(visit["sentence"], supersedes=replaced.split(), author=visit.reviewer)
    except (InputError, RefusedError) as error:
        return visit.page("chain", story=memory.audit(replaced), error=error) if replaced else chains(visit, error)
    return to_proposal(visit, proposal)


def trial(visit: Visit) -> Response:
    memory, question = visit.memory, visit["q"].strip()
    if not question:
        return visit.page("try", answer=None)
    return visit.page(
        "try", answer=memory.ask(question, scope=visit["scope"] or None), matches=memory.matches(question)
    )
