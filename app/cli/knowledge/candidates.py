"""Commands about discovery candidates: the chains that would have answered a question."""

import click
from msgspec import to_builtins

from dripstone.cli.knowledge.proposal_lines import proposal_lines
from dripstone.cli.knowledge.teaching import authored
from dripstone.cli.options import common, open_memory, query, wants_json
from dripstone.cli.output import emit_all, hint, say, table
from dripstone.handlers.rules.discovery import ProposedChain
from dripstone.wording import short

MOST_NAMED = 20


@click.command()
@click.option("--scope", help="Only this scope.")
@click.option("--all", "everything", is_flag=True, help="Include those that a reviewer has answered since.")
@query
def candidates(scope: str | None, everything: bool) -> None:
    """List the chains that would have answered a question."""
    memory = open_memory()
    found = memory.candidates(scope=scope) if everything else memory.waiting_candidates(scope=scope)
    if wants_json():
        emit_all(found)
        return
    rows = (
        (short(c.candidate_id), c.trigger, _chain(c.proposed_chain), "" if c.boundary_clean else "flagged")
        for c in found
    )
    empty = "No candidates wait. Only why and yes/no questions about pack terms raise them; see `dripstone gaps`."
    table(("id", "trigger", "chain", "note"), rows, empty)


@click.command()
@click.argument("candidate", required=False)
@authored
@common
def propose(candidate: str | None, author: str) -> None:
    """Complete a candidate from coherent entries, and propose it. Without an id, all that are ready."""
    memory = open_memory()
    results = [memory.propose(candidate, author=author)] if candidate else memory.propose_all(author=author)
    ready = {each.proposal.id: (each.proposal, each.candidate_id) for each in results if each.proposal}
    if wants_json():
        emit_all({**to_builtins(proposal), "candidate_id": raised} for proposal, raised in ready.values())
    else:
        for proposal, _ in ready.values():
            say(*proposal_lines(proposal), "")
    waiting = [each for each in results if each.lacks]
    for each in waiting[:MOST_NAMED]:
        hint(f"Not ready: {short(each.candidate_id)} ({_chain(each.proposed_chain)}): {each.lacks}.")
    if len(waiting) > MOST_NAMED:
        hint(f"{len(waiting) - MOST_NAMED:,} more are not ready. `dripstone candidates` lists them.")
    any_pending = any(proposal.state == "pending" for proposal, _ in ready.values())
    if not results:
        hint("No candidates wait. `dripstone gaps` shows what else went unanswered.")
    elif any_pending and not wants_json():
        hint("Next: `dripstone review`.")
    if candidate and not any_pending:
        click.get_current_context().exit(1)


def _chain(chain: ProposedChain) -> str:
    subject = f"{chain.subject} ({chain.state})" if chain.state else chain.subject
    return f"{chain.intent}: {subject} {chain.connective or '?'} {chain.object or '?'}"
