"""Commands about what the memory could not answer."""

from collections import Counter
from textwrap import shorten

import click
from msgspec import to_builtins

from dripstone.cli.options import COUNT, common, open_memory, query, wants_json
from dripstone.cli.output import emit_all, hint, say, table
from dripstone.cli.stories import proposal_lines
from dripstone.handlers.rules.discovery import ProposedChain
from dripstone.projections.gaps.leads import Gap
from dripstone.wording import count, short

LONGEST_EXCERPT = 150


@click.command()
@click.option("--scope", help="Only this scope's questions and leads.")
@click.option("--limit", type=COUNT, default=20, show_default=True, help="0 for all.")
@query
def gaps(scope: str | None, limit: int) -> None:
    """Rank unanswered questions by how many people asked."""
    found = open_memory().gaps(scope=scope, limit=limit or None)
    if wants_json():
        emit_all(found)
    elif found:
        for rank, gap in enumerate(found, 1):
            say(*_gap_lines(rank, gap), "")
        hint('Answer one with `dripstone teach "SENTENCE"`; add missing terms with `dripstone pack draft`.')
    else:
        hint("No gaps: nobody has asked anything that went unanswered. Import more with `dripstone ingest FILE`.")


@click.command()
@click.option("--scope", help="Only this scope.")
@query
def candidates(scope: str | None) -> None:
    """List the chains that would have answered a question."""
    found = open_memory().candidates(scope=scope)
    if wants_json():
        emit_all(found)
        return
    rows = (
        (short(c.candidate_id), c.trigger, _chain(c.proposed_chain), "" if c.boundary_clean else "flagged")
        for c in found
    )
    empty = "No candidates. Only why and yes/no questions about pack terms raise them; see `dripstone gaps`."
    table(("id", "trigger", "chain", "note"), rows, empty)


@click.command()
@click.argument("candidate", required=False)
@common
def propose(candidate: str | None) -> None:
    """Complete a candidate from coherent entries, and propose it. Without an id, all that are ready."""
    memory = open_memory()
    results = [memory.propose(candidate)] if candidate else memory.propose_all()
    proposals = {each.proposal.id: each.proposal for each in results if each.proposal}
    waiting = [each for each in results if each.lacks]
    if wants_json():
        ready = {each.proposal.id: each for each in results if each.proposal}
        emit_all({**to_builtins(each.proposal), "candidate_id": each.candidate_id} for each in ready.values())
    else:
        for proposal in proposals.values():
            say(*proposal_lines(proposal), "")
    for lacks, number in Counter(each.lacks for each in waiting).most_common():
        hint(f"Not ready: {lacks}." if candidate else f"{count(number, 'candidate')} not ready: {lacks}.")
    if not results:
        hint("There are no candidates. `dripstone gaps` shows what else went unanswered.")
    elif any(proposal.state == "pending" for proposal in proposals.values()) and not wants_json():
        hint("Next: `dripstone review`.")
    if candidate and not any(proposal.state == "pending" for proposal in proposals.values()):
        click.get_current_context().exit(1)


def _chain(chain: ProposedChain) -> str:
    subject = f"{chain.subject} ({chain.state})" if chain.state else chain.subject
    return f"{chain.intent}: {subject} {chain.connective or '?'} {chain.object or '?'}"


def _gap_lines(rank: int, gap: Gap) -> list[str]:
    unknown = "" if gap.in_pack else f"; no pack knows {gap.subject!r}"
    lines = [
        f"{rank}. {gap.question}  ({count(gap.askers, 'person', 'people')}, {count(gap.times_asked, 'time')}{unknown})"
    ]
    lines += [f"     asked  {each.speaker}: {shorten(each.text, LONGEST_EXCERPT)}" for each in gap.examples[:2]]
    for lead in gap.leads:
        source = f" [{lead.status} entry {short(lead.entry)}]" if lead.entry else ""
        lines.append(f"     lead   {lead.speaker}: {shorten(lead.text, LONGEST_EXCERPT)}{source}")
    return lines
