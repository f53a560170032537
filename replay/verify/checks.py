"""Is the store what was written, and does it still derive what the live run recorded?"""

from msgspec import Struct

from dripstone.events.errors import DamageError
from dripstone.events.schema.types import ContentErased
from dripstone.events.storage.log import Log, Problem, Progress
from dripstone.replay.full import Task, Workers, fold_all


class Checkpoint(Struct, frozen=True):
    """Kept outside the store, it shows later that the log was neither cut short nor rewritten."""

    seq: int
    link: str


class Verification(Struct, frozen=True):
    ok: bool
    events: int
    link: str
    diverged_at: int | None
    problems: list[str]
    notes: list[str]


def verify(log: Log, checkpoint: Checkpoint | None, workers: Workers | None, progress: Progress | None) -> Verification:
    chain = log.verify(progress, workers.map if workers else map)
    head = chain.head_seq
    problems = [_describe(problem) for problem in chain.problems]
    notes: list[str] = []
    diverged = None
    try:
        log.refresh()
        if checkpoint and checkpoint.seq > head:
            problems.append(
                f"the log was cut short: the checkpoint is at event {checkpoint.seq}, the log ends at {head}"
            )
        elif checkpoint and log.link(checkpoint.seq) != checkpoint.link:
            problems.append(
                f"the log was rewritten at or before event {checkpoint.seq}, or the checkpoint is another store's"
            )
        if not chain.problems:
            result = fold_all(log, Task(head, with_crosscheck=True), workers, progress)
            if any(isinstance(event, ContentErased) for chunk in log.read(head, log.refresh()) for event in chunk):
                return verify(log, checkpoint, workers, progress)  # the replay read a mix of before and after
            diverged = min((scope.diverged for scope in result.scopes if scope.diverged), default=None)
            if diverged:
                problems.append(
                    f"replay diverges at event {diverged}: the fold no longer derives the trace it recorded"
                )
            problems += result.problems
            if upgraded := max((scope.upgraded for scope in result.scopes), default=0):
                notes.append(
                    f"turns before event {upgraded} ran under older rules, and are checked by their chain alone"
                )
    except DamageError as error:
        problems = problems or [str(error)]
    return Verification(not problems, chain.events, chain.head_link, diverged, problems, notes)


def _describe(problem: Problem) -> str:
    return f"{problem.file}{f', event {problem.seq}' if problem.seq else ''}: {problem.message}"
