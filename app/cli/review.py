"""Commands that propose a chain and decide proposals."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from dripstone.cli.options import PATH, common, open_memory, query, wants_json
from dripstone.cli.output import emit, emit_all, hint, say, table
from dripstone.cli.stories import proposal_lines
from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.changes import CaseEdit
from dripstone.events.schema.knowledge import Case, Chain
from dripstone.events.schema.readings import Intent
from dripstone.replay.audit.entry_story import EntryStory
from dripstone.replay.audit.stories import ProposalStory
from dripstone.replay.gate.proposals import Proposal
from dripstone.runtime import Runtime
from dripstone.services.evaluating import checked_cases
from dripstone.wording import short

F = TypeVar("F", bound=Callable[..., Any])

ANSWERS_SHOWN = 3


def _case_edits(_: click.Context, __: click.Parameter, given: tuple[tuple[Any, Path], ...]) -> list[CaseEdit]:
    if not given:
        return []
    from dripstone.importers.records import read_records

    return [CaseEdit(split, checked_cases(read_records(path, Case))) for split, path in given]


def amending(command: F) -> F:
    return click.option(
        "--amend",
        "cases",
        type=(click.Choice(["dev", "public"]), PATH),
        multiple=True,
        metavar="SPLIT FILE",
        callback=_case_edits,
        help="Add or replace these cases in the same review.",
    )(command)


def report_proposal(proposal: Proposal) -> None:
    """Ends the command with exit code 1 if the gate said no."""
    if wants_json():
        emit(proposal)
    else:
        say(*proposal_lines(proposal))
        if proposal.state == "pending":
            hint(f"Nothing changes until: dripstone review {short(proposal.id)} --accept --reviewer NAME")
        else:
            hint(
                "If the change is right, propose it with --supersedes CHAIN, or with --amend SPLIT FILE for its cases."
            )
    if proposal.state == "rejected":
        click.get_current_context().exit(1)


@click.command()
@click.argument("sentence")
@click.option("--supersedes", multiple=True, metavar="CHAIN", help="A chain that this one replaces.")
@click.option("--subject", help="With --connective and --object: name the parts, and SENTENCE can be any wording.")
@click.option("--state", help="Of the subject, such as fail, full or install.")
@click.option("--connective", help="Such as caused_by, fixed_by, done_by or need.")
@click.option("--object", "object_")
@amending
@common
def teach(
    sentence: str,
    supersedes: tuple[str, ...],
    subject: str | None,
    state: str | None,
    connective: str | None,
    object_: str | None,
    cases: list[CaseEdit],
) -> None:
    """Propose a chain, such as "Disk alerts are caused by log growth"."""
    taught: str | Chain = sentence
    if subject and connective and object_:
        taught = Chain(subject, Intent.UNKNOWN, connective, object_, state=state, sentence=sentence)
    elif subject or state or connective or object_:
        raise InputError("to name a chain's parts, give all of --subject, --connective and --object")
    report_proposal(open_memory().teach(taught, supersedes=supersedes, cases=cases))


@click.command()
@click.option("--state", type=click.Choice(["pending", "accepted", "rejected", "withdrawn"]))
@query
def proposals(state: Any) -> None:
    """List proposals."""
    found = open_memory().proposals(state)
    if wants_json():
        emit_all(found)
        return
    rows = ((short(each.id), each.state, each.summary, each.gate_summary) for each in found)
    table(("id", "state", "change", "gate"), rows, "No proposals. `dripstone teach` and `dripstone propose` make them.")


@click.command()
@click.argument("wanted", metavar="[ID]", required=False)
@click.option(
    "--accept", "--reinstate", "accept", is_flag=True, help="Accept a proposal, or undo a ruling on an entry."
)
@click.option("--reject", "--falsify", "reject", is_flag=True, help="Reject a proposal, or rule an entry false.")
@click.option("--withdraw", is_flag=True, help="Drop a proposal without judging it.")
@click.option("--reviewer", metavar="NAME", help="Who decides. It is recorded.")
@click.option("--note", default="", help="Recorded with a decision on a proposal. Erasure does not reach it.")
@common
def review(wanted: str | None, reviewer: str | None, note: str, **flags: bool) -> None:
    """Decide a proposal, or rule on an entry. Without an ID, walk the queue."""
    decisions = [name for name, given in flags.items() if given]
    if len(decisions) != (wanted is not None):
        raise InputError("give an ID with one of --accept, --reject and --withdraw, or neither to walk the queue")
    memory = open_memory()
    if wanted is None:
        _walk(memory, reviewer)
        return
    if reviewer is None:
        raise InputError("a decision needs a person behind it: add --reviewer NAME")
    story = memory.audit(wanted)
    if isinstance(story, ProposalStory):
        proposal = getattr(memory, decisions[0])(wanted, reviewer=reviewer, note=note)
        emit(proposal) if wants_json() else say(
            f"Proposal {short(proposal.id)} is {proposal.state}: {proposal.summary}"
        )
    elif isinstance(story, EntryStory) and not flags["withdraw"]:
        entry = (memory.reinstate if flags["accept"] else memory.falsify)(wanted, reviewer=reviewer)
        emit(entry) if wants_json() else say(f"Entry {short(entry.id)} is {entry.status}: {entry.text}")
    else:
        raise InputError("only a proposal can be withdrawn, and only a proposal or an entry accepted or rejected")


def _walk(memory: Runtime, reviewer: str | None) -> None:
    if wants_json():
        raise InputError("walking the queue is a dialogue; for JSON use `dripstone proposals --json`")
    queue = memory.proposals("pending")
    if not queue:
        hint("Nothing waits for review. `dripstone gaps` shows what to teach.")
        return
    name = reviewer or click.prompt("Your name, for the record")
    actions = {"a": memory.accept, "r": memory.reject, "w": memory.withdraw}
    for place, waiting in enumerate(queue, 1):
        answers = memory.changed_answers(waiting.id, ANSWERS_SHOWN)
        readings = memory.newly_read(waiting.id, None)
        say("", f"[{place} of {len(queue)}]", *proposal_lines(memory.proposal(waiting.id), answers, readings))
        choice = click.prompt("accept, reject, withdraw, skip or quit", type=click.Choice("arwsq", False), default="s")
        if choice == "q":
            return
        try:
            if choice in actions:
                say(f"It is {actions[choice](waiting.id, reviewer=name).state}.")
        except RefusedError as error:
            say(f"Refused: {error}")
