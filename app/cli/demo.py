"""The whole loop on the shipped transcript. All that it reports is read back from the store as it goes."""

import shlex
from collections.abc import Iterator
from itertools import count as counting
from pathlib import Path

import click

from dripstone import shipped
from dripstone.cli.options import common, named_store, wants_json
from dripstone.cli.output import emit, say
from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.knowledge import RuntimeConfig
from dripstone.events.storage.file_log import FileLog
from dripstone.runtime import Runtime
from dripstone.wording import count, short

FOLDER = "dripstone-demo"
QUESTION = "Why do we get disk alerts?"
BAD_LESSON = "Slow queries are not caused by lock contention."


@click.command()
@common
def demo() -> None:
    """See the whole loop on a day at a small help desk.

    The store stays, to be explored. It is a new folder, ./dripstone-demo, unless you name another.
    """
    fresh = (Path(FOLDER if number == 1 else f"{FOLDER}-{number}") for number in counting(1))
    path = named_store() or next(folder for folder in fresh if not folder.exists())
    if FileLog.exists(path):
        raise InputError(f"there is already a store at {path}, and the demo needs a new one: name it with --store")
    with Runtime.open(path, RuntimeConfig(vault_promotion_enabled=True)) as memory:
        for number, (title, *lines) in enumerate(_story(memory, path), 1):
            if wants_json():
                emit({"step": number, "title": title, "lines": lines, "store": str(path)})
            else:
                say(f"{number}. {title}", *(f"     {line}" for line in lines))


def _story(memory: Runtime, path: Path) -> Iterator[list[str]]:
    (imported,) = memory.ingest(shipped.DEMO_TRANSCRIPT)
    gap = memory.gaps()[0]
    yield [
        f"A day at a help desk: {count(imported.added, 'turn')} in {count(imported.scopes, 'scope')}. Its biggest gap:",
        f"{gap.question}  Asked by {count(gap.askers, 'person', 'people')}, and never answered.",
    ]
    yield [
        "In the team's own scope, only what nobody contradicts or hedges has settled:",
        *(f'{entry.status:12} {entry.speaker}: "{entry.text}"' for entry in memory.entries(scope="ops-team")),
    ]
    yield ["Nothing crosses from one scope to another by itself:", *_exchange(memory, "bakery", "ana")]
    proposal = next(each.proposal for each in memory.propose_all() if each.proposal)
    accepted = memory.accept(proposal.id, reviewer="demo")
    yield [
        "The settled entry becomes a proposal. The gate replays it, and a reviewer says yes:",
        f"{accepted.summary}  ({accepted.state} by {accepted.reviewer})",
        f"gate: {accepted.gate_summary}",
    ]
    yield ["Now a new customer gets the answer, with its source:", *_exchange(memory, "florist", "fay")]
    bad = memory.teach(BAD_LESSON)
    yield ["The gate can say no:", f"{bad.summary}  ({bad.state})", f"gate: {bad.gate.reasons[0]}"]
    verified = memory.verify()
    if not verified.ok:
        raise RefusedError("; ".join(verified.problems))
    yield [
        f"All {verified.events} events verify, and replay to digest {short(memory.replay().digest)}. To explore:",
        f"export DRIPSTONE_STORE={shlex.quote(str(path))}",
        f"dripstone audit {short(accepted.chain_ids[0])}    # or gaps, vault, tail, serve",
    ]


def _exchange(memory: Runtime, scope: str, speaker: str) -> list[str]:
    return [f"{speaker} ({scope}): {QUESTION}", f"> {memory.chat(QUESTION, scope=scope, speaker=speaker).reply}"]
