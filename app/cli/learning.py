"""Commands about learned phrasings and courses."""

import sys
from pathlib import Path

import click
from msgspec import to_builtins

from dripstone.cli.options import PATH, common, open_memory, query, wants_json
from dripstone.cli.output import emit, emit_all, hint, say, table
from dripstone.cli.review import amending, report_proposal
from dripstone.cli.stories import proposal_lines
from dripstone.events.schema.changes import CaseEdit
from dripstone.wording import short


@click.group()
@common
def recognizer() -> None:
    """Learn phrasings that the reader misses."""


@recognizer.command()
@common
def derive() -> None:
    """Propose each missed phrasing that three coherent entries anchor."""
    memory = open_memory()
    derived = memory.derive_recognizers()
    for each in derived:
        readings = memory.newly_read(each.proposal.id, None)
        if wants_json():
            emit(
                to_builtins(each.proposal) | {"recognizer": each.id, "template": each.template, "newly_read": readings}
            )
        else:
            say(*proposal_lines(each.proposal, readings=readings), "")
    hint(
        "Next: `dripstone review`."
        if derived
        else "Nothing to derive: it takes one unread phrasing that names both ends of three coherent entries."
    )


@recognizer.command("list")
@query
def list_recognizers() -> None:
    """List the recognizers in use."""
    found = open_memory().recognizers()
    if wants_json():
        emit_all(found)
    else:
        rows = ((short(each.id), each.connective, each.template) for each in found)
        table(("id", "connective", "template"), rows, "None is in use. `dripstone recognizer derive` proposes some.")


@recognizer.command()
@click.argument("wanted", metavar="ID")
@common
def retire(wanted: str) -> None:
    """Propose to stop using a recognizer."""
    report_proposal(open_memory().retire_recognizer(wanted))


@click.group()
@common
def course() -> None:
    """Move taught chains from one store to another."""


@course.command()
@click.argument("topics", nargs=-1, required=True)
@click.option("--name", help="[default: the topics]")
@common
def build(topics: tuple[str, ...], name: str | None) -> None:
    """Propose a course on some terms or a pack, with its mastery report."""
    report_proposal(open_memory().build_course(*topics, name=name))


@course.command("list")
@query
def list_courses() -> None:
    """List the courses built or imported here."""
    found = open_memory().courses()
    if wants_json():
        emit_all(found)
    else:
        rows = (
            (short(c.id), c.state, c.name, "imported" if c.imported else "built", c.chains, short(c.seal))
            for c in found
        )
        empty = "No courses. `dripstone course build TOPIC` proposes one."
        table(("id", "state", "name", "source", "chains", "seal"), rows, empty)


@course.command()
@click.argument("wanted", metavar="ID|NAME")
@click.argument("file", type=PATH, required=False)
@query
def export(wanted: str, file: Path | None) -> None:
    """Write an accepted course as one sealed file, to FILE or standard output."""
    content = open_memory().export_course(wanted)
    file.write_bytes(content) if file else sys.stdout.buffer.write(content)


@course.command("import")
@click.argument("file", type=PATH)
@click.option("--supersedes", multiple=True, metavar="CHAIN", help="A chain of this store that the course replaces.")
@amending
@common
def import_course(file: Path, supersedes: tuple[str, ...], cases: list[CaseEdit]) -> None:
    """Propose a course from another store."""
    if proposal := open_memory().import_course(file, supersedes=supersedes, cases=cases):
        report_proposal(proposal)
    else:
        hint("Nothing to propose: this store already has all that the course teaches.")
