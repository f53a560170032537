"""Every other command and public call, on one store."""

from collections.abc import Callable

from stores import Sample, median_seconds

from dripstone import Runtime

SCOPE = "scope-0"
COMMANDS = [
    ["status"],
    ["vault", "--scope", SCOPE, "--limit", "100"],
    ["recall", "server", "--scope", SCOPE],
    ["search", "slow server", "--scope", SCOPE],
    ["gaps"],
    ["candidates"],
    ["pack", "draft"],
    ["propose"],
    ["proposals"],
    ["eval"],
    ["gate"],
    ["tail"],
    ["checkpoint"],
    ["replay", "--jobs", "2"],
    ["verify"],
]


def command_seconds(sample: Sample) -> dict[str, float]:
    """Each in a new process, start-up included. Erasure comes last, as it deletes the caches."""
    times = {
        " ".join(part for part in command[:2] if part.isalpha() or part == "--jobs"): sample.seconds(*command)
        for command in COMMANDS
    }
    return times | {"erase one turn": sample.seconds("erase", "--scope", SCOPE, "--turn", first_turn(sample), "--yes")}


def first_turn(sample: Sample) -> str:
    with Runtime.open(sample.path) as memory:
        return memory.turns(scope=SCOPE, limit=1)[0].id


def call_seconds(sample: Sample) -> dict[str, float]:
    """In a process that already has the store open."""
    with Runtime.open(sample.path) as memory:
        entry = memory.entries(scope=SCOPE, limit=1)[0]
        calls: dict[str, Callable[[], object]] = {
            "observe": lambda: memory.observe("The cache needs a restart.", scope=SCOPE),
            "entries": lambda: memory.entries(scope=SCOPE, limit=100),
            "recall": lambda: memory.recall("server", scope=SCOPE),
            "search": lambda: memory.search("slow server", scope=SCOPE),
            "audit": lambda: memory.audit(entry.id),
            "gaps": memory.gaps,
            "status": memory.status,
        }
        return {name: median_seconds(call, 5) for name, call in calls.items()}
