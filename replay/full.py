"""Folding the log from its first event, with no cache.

Scopes are independent given the shared events, so the work splits into shares by scope number. One process folds
a single share; an executor folds several side by side, each from its own reading of the log.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from dripstone.events.schema.turns import Trace
from dripstone.events.schema.types import EntryRuled, RulesUpgraded, SharedEvent, TurnRecorded
from dripstone.events.storage.log import Log, Mapper, Progress
from dripstone.handlers.rules.hashing import digest_of
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.shared.fold import Shared
from dripstone.replay.projection_files import scope_lines
from dripstone.replay.reread import Difference, reread
from dripstone.replay.verify.crosscheck import cache_problems, versor_problems


class Workers(NamedTuple):
    """Where shares run. `open_log` must be picklable, and must work where they do."""

    map: Mapper
    shares: int
    open_log: Callable[[], Log]


@dataclass(frozen=True)
class Task:
    until: int
    with_lines: bool = False
    with_reread: bool = False
    with_crosscheck: bool = False


class ScopeResult(Struct):
    name: str | None
    turns: int
    digest: str
    statuses: dict[str, int]
    candidates: int
    diverged: int | None  # the first event whose recorded trace is not what the fold derives
    upgraded: int  # the events before this one ran under older rules
    lines: dict[str, bytes]


class ShareResult(Struct):
    scopes: list[ScopeResult]
    differences: list[Difference]
    problems: list[str]


class Replay(Struct, frozen=True):
    digest: str
    events: int
    turns: int
    scopes: int
    entries: dict[str, int]
    candidates: int
    diverged_at: int | None
    differences: list[Difference]


def fold_share(log: Log, task: Task, share: int = 0, shares: int = 1, progress: Progress | None = None) -> ShareResult:
    shared = Shared(log.get_object)
    states: dict[int, ScopeState] = {}
    diverged: dict[int, int] = {}
    upgraded: dict[int, int] = {}
    differences = []
    for chunk in log.read(0, task.until):
        for event in chunk:
            if not isinstance(event, TurnRecorded) and isinstance(
                event, SharedEvent
            ):  # the first test is the quick one
                shared.apply(event)
                continue
            if event.scope % shares != share:
                continue
            state = states.get(event.scope) or states.setdefault(event.scope, ScopeState(shared.moments))
            if isinstance(event, TurnRecorded):
                if task.with_reread and (difference := reread(state, event)):
                    differences.append(difference)
                derived = state.fold_turn(event)
            else:
                derived = state.apply(event)
                if isinstance(event, EntryRuled):
                    continue  # it records no trace: the scope's next turn covers it
                if isinstance(event, RulesUpgraded):
                    upgraded[event.scope] = event.seq
                    diverged.pop(event.scope, None)
            if event.trace != derived and isinstance(event.trace, Trace):
                diverged.setdefault(event.scope, event.seq)
        if progress and chunk:
            progress(chunk[-1].seq, task.until)
    for state in states.values():
        state.merge(task.until)
    scopes = [
        ScopeResult(
            state.data.name,
            state.data.turns,
            state.data.digest,
            Counter(entry.status.value for entry in state.data.entries),
            len(state.data.candidates),
            diverged.get(number),
            upgraded.get(number, 0),
            scope_lines(state) if task.with_lines and state.data.name is not None else {},
        )
        for number, state in states.items()
    ]
    checked = task.with_crosscheck
    problems = [*versor_problems(states), *cache_problems(log, task.until, states, share == 0)] if checked else []
    return ShareResult(scopes, differences, problems)


def fold_all(log: Log, task: Task, workers: Workers | None = None, progress: Progress | None = None) -> ShareResult:
    results: Iterable[ShareResult]
    if workers is None:
        results = [fold_share(log, task, progress=progress)]
    else:
        jobs = [(workers.open_log, task, share, workers.shares) for share in range(workers.shares)]
        results = list(workers.map(_open_and_fold, jobs))
    return ShareResult(
        sorted((scope for result in results for scope in result.scopes), key=lambda s: (s.name or "", s.digest)),
        sorted((each for result in results for each in result.differences), key=lambda difference: difference.seq),
        [problem for result in results for problem in result.problems],
    )


def summarise(result: ShareResult, shared: Shared, until: int) -> Replay:
    named = [scope for scope in result.scopes if scope.name is not None]
    return Replay(
        digest_of(shared.digest(), [(scope.name, scope.digest) for scope in named]),
        until,
        sum(scope.turns for scope in result.scopes),
        len(named),
        dict(sorted(sum((Counter(scope.statuses) for scope in named), Counter[str]()).items())),
        sum(scope.candidates for scope in named),
        min((scope.diverged for scope in result.scopes if scope.diverged), default=None),
        result.differences,
    )


def _open_and_fold(job: tuple[Callable[[], Log], Task, int, int]) -> ShareResult:
    open_log, task, share, shares = job
    log = open_log()
    try:
        log.refresh()
        return fold_share(log, task, share, shares)
    finally:
        log.close()
