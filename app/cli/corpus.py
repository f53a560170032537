"""Commands about the reviewed corpus."""

import sys
from pathlib import Path

import click

from dripstone.cli.options import PATH, common, open_memory, query, wants_json
from dripstone.cli.output import emit_all, hint, table
from dripstone.cli.review import amending, report_proposal
from dripstone.events.schema.changes import CaseEdit
from dripstone.wording import short


@click.group()
@common
def corpus() -> None:
    """List, audit, export, import and retire taught chains."""


@corpus.command("list")
@click.option("--all", "everything", is_flag=True, help="Include chains that are no longer active.")
@query
def list_chains(everything: bool) -> None:
    """List the active chains."""
    chains = open_memory().corpus(active_only=not everything)
    if wants_json():
        emit_all(chains)
        return
    rows = ((short(c.id), c.intent, c.provenance, c.sentence + f" ({c.why_inactive})" * (not c.active)) for c in chains)
    table(("id", "intent", "provenance", "sentence"), rows, "No chain is active. `dripstone teach` proposes one.")


@corpus.command("audit")
@query
def audit_chains() -> None:
    """List the chains that are not active, and why.

    The exit code is 1 if one dropped out without being superseded, as when a term leaves its pack.
    """
    chains = [chain for chain in open_memory().corpus(active_only=False) if not chain.active]
    if wants_json():
        emit_all(chains)
    else:
        table(
            ("id", "sentence", "why"),
            ((short(c.id), c.sentence, c.why_inactive) for c in chains),
            "Every chain is active.",
        )
    if any(chain.superseded_by is None for chain in chains):
        hint("Some chains dropped out without a decision. Restore their terms, or `dripstone corpus retire` them.")
        click.get_current_context().exit(1)


@corpus.command()
@click.argument("file", type=PATH, required=False)
@query
def export(file: Path | None) -> None:
    """Write the active chains as JSONL, to FILE or standard output."""
    lines = open_memory().export_corpus()
    file.write_bytes(lines) if file else sys.stdout.buffer.write(lines)


@corpus.command("import")
@click.argument("file", type=PATH)
@common
def import_chains(file: Path) -> None:
    """Propose the chains of a JSONL file."""
    proposal = open_memory().import_corpus(file)
    report_proposal(proposal) if proposal else hint(
        "Nothing to propose: the file has no chain that is not taught already."
    )


@corpus.command()
@click.argument("chain")
@amending
@common
def retire(chain: str, cases: list[CaseEdit]) -> None:
    """Propose to take a chain out of use. To replace one, use `teach --supersedes`."""
    report_proposal(open_memory().retire(chain, cases=cases))
