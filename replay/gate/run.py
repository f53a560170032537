"""The gate: proof, before a change, that it breaks nothing. It works in memory and never reads holdout."""

from msgspec import Struct

from dripstone.events.schema.changes import CourseProposal
from dripstone.events.schema.knowledge import SplitName
from dripstone.events.schema.types import ChangeProposed
from dripstone.projections.shared.acceptance import as_if_accepted
from dripstone.projections.shared.admission import corpus_faults, objections
from dripstone.projections.shared.fold import Shared
from dripstone.projections.store import Store
from dripstone.replay.gate.evaluation import METRICS, Evaluation, evaluate
from dripstone.replay.gate.formation import Mastery, formation_review, load_course
from dripstone.replay.gate.impact import impacts

GATED_SPLITS: tuple[SplitName, ...] = ("dev", "public")


class CaseChange(Struct, frozen=True):
    split: str
    id: str
    passed_before: bool | None  # None for a case that the proposal adds
    passed_after: bool | None  # None for one that it removes
    before: str | None  # replies are left out for pinned cases, as they may quote people
    after: str | None


class GateReport(Struct, frozen=True):
    """It is stored, so it names recorded turns by seq and quotes none."""

    passed: bool
    reasons: list[str]
    metrics: dict[str, dict[str, tuple[float, float]]] = {}  # by split and metric: before and after
    cases: list[CaseChange] = []
    answered: list[int] = []  # questions that had no answer
    people: int = 0  # who asked those
    changed: list[int] = []  # questions whose answer would be another, or none
    mastery: Mastery | None = None  # of a course

    @property
    def summary(self) -> str:
        if not self.metrics:
            return "it could not be evaluated"
        people = "1 person" if self.people == 1 else f"{self.people:,} people"
        traffic = f"answers {_count(len(self.answered), 'past question')} from {people}"
        cases = f"moves {_count(len(self.cases), 'case')}" if self.cases else "no case touches this change"
        return f"{traffic}, changes {_count(len(self.changed), 'answer')}; {cases}"


def run_gate(store: Store, proposed: ChangeProposed) -> GateReport:
    before = store.shared
    if reasons := objections(before, proposed):
        return GateReport(False, reasons)
    after = as_if_accepted(before, proposed, store.position + 1)
    reasons = corpus_faults(before.now, after.now)
    mastery = None
    if isinstance(proposed.change, CourseProposal):
        mastery = formation_review(load_course(before, proposed.change.course), before)
        reasons += [f"formation review: {fault}" for fault in mastery.faults]
    metrics, cases = {}, []
    for split in GATED_SPLITS:
        was, would_be = (run_twice(store, shared, split, reasons) for shared in (before, after))
        metrics[str(split)] = {metric: (getattr(was, metric), getattr(would_be, metric)) for metric in METRICS}
        pinned = {case.id for shared in (before, after) for case in shared.cases(split) if case.pinned}
        amended = {case.id for edit in proposed.change.cases if edit.split == split for case in edit.cases}
        old, new = ({result.id: result for result in each.results} for each in (was, would_be))
        for case_id in old | new:
            first, second = old.get(case_id), new.get(case_id)
            if second and not second.passed and (case_id in amended or (first and first.passed)):
                fault = "is amended but fails" if case_id in amended else "passed and would fail"
                reasons.append(f"{split} case {case_id} {fault}: {'; '.join(second.failures)}")
            if (
                case_id in amended
                or not (first and second)
                or (first.reply, first.passed) != (second.reply, second.passed)
            ):
                replies = [each.reply if each and case_id not in pinned else None for each in (first, second)]
                passes = [each.passed if each else None for each in (first, second)]
                cases.append(CaseChange(split, case_id, passes[0], passes[1], replies[0], replies[1]))
    moved = list(impacts(store, before.now, after.now, store.position))
    answered = [impact.asked for impact in moved if impact.before.source == "none"]
    return GateReport(
        not reasons,
        reasons,
        metrics,
        cases,
        [asked.seq for asked in answered],
        len({(asked.scope, asked.speaker) for asked in answered}),
        [impact.asked.seq for impact in moved if impact.before.source != "none"],
        mastery,
    )


def run_twice(store: Store, shared: Shared, split: SplitName, reasons: list[str]) -> Evaluation:
    """Adds to `reasons` if the two runs differ."""
    first, second = (evaluate(split, shared.cases(split), shared.now, store) for _ in range(2))
    if unstable := [one.id for one, other in zip(first.results, second.results, strict=True) if one != other]:
        reasons.append(
            f"two runs of {split} gave different traces, first at case {unstable[0]}: a rule is not deterministic"
        )
    return first


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
