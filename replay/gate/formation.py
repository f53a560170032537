"""Formation review: a course is taught to a store that knows nothing else, in memory, and then examined."""

from datetime import datetime

import msgspec
from msgspec import Struct

from dripstone.events.schema.knowledge import Case, Course, Pack
from dripstone.events.schema.types import CorpusSeeded, PackInstalled, SharedEvent
from dripstone.events.storage.objects import seal_of
from dripstone.handlers.teaching.courses import chain_number
from dripstone.projections.shared.admission import corpus_faults
from dripstone.projections.shared.fold import Shared
from dripstone.replay.gate.evaluation import evaluate

_PROBES = ("What is {}?", "What causes {}?", "How do I fix {}?", "What does {} cause?")


class Mastery(Struct, frozen=True):
    checks: int
    passed_before: int
    passed_after: int
    unchecked_chains: int  # that no question could be worded for
    protected_packs: list[str]
    protected_answers: int
    protected_moved: int
    faults: list[str]

    @property
    def summary(self) -> str:
        checks = f"{self.passed_after:,} of {self.checks:,} checks pass, and {self.passed_before:,} did before"
        unchecked = f" (chains with no check: {self.unchecked_chains:,})" * bool(self.unchecked_chains)
        moved = f"{self.protected_moved:,} of {self.protected_answers:,} answers about protected packs moved"
        return f"{checks}{unchecked}; {moved if self.protected_packs else 'this store has no protected pack'}"


def load_course(shared: Shared, seal: str) -> Course:
    return msgspec.json.decode(shared.get_object(seal), type=Course)


def formation_review(course: Course, shared: Shared) -> Mastery:
    """Of `shared` it takes the protected packs alone."""
    protected = [pack for pack in shared.now.lexicon.packs if pack.kind != "domain"]
    before = _fresh(protected).now
    after = _fresh([*protected, Pack("(course)", course.terms)], course).now
    probes = [Case(p := probe.format(t.name), p) for pack in protected for t in pack.terms for probe in _PROBES]
    untaught, taught = (evaluate("course", course.cases, knowledge, None) for knowledge in (before, after))
    was, now = (evaluate("protected", probes, knowledge, None).results for knowledge in (before, after))
    moved = [one.id for one, other in zip(was, now, strict=True) if one.reply != other.reply]
    faults = [
        *corpus_faults(before, after),
        *(f"check {result.id} fails: {'; '.join(result.failures)}" for result in taught.results if not result.passed),
        *(f"the answer to {prompt!r} would move" for prompt in moved),
    ]
    unchecked = len(course.chains) - len(set(map(chain_number, course.cases)))
    names = [pack.name for pack in protected]
    return Mastery(taught.cases, untaught.passed, taught.passed, unchecked, names, len(probes), len(moved), faults)


def _fresh(packs: list[Pack], course: Course | None = None) -> Shared:
    objects, events = {}, list[SharedEvent]()
    for pack in packs:
        content = msgspec.json.encode(pack)
        objects[seal := seal_of(content)] = content
        events.append(PackInstalled(len(events) + 1, datetime.min, pack.name, pack.kind, seal))
    if course:
        events.append(CorpusSeeded(len(events) + 1, datetime.min, course.chains))
    return Shared(objects.__getitem__, events)
