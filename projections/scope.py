"""The fold of one scope. Live turns and replay both come through here, and it never parses text."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.turns import Answer, Said, Trace
from dripstone.events.types import BLANK_USER_TURN, AnyEvent, EntryRuled, TurnRecorded
from dripstone.handlers.discovery import (
    AWAITS_NEXT_TURN,
    Circumstances,
    DiscoveryCandidate,
    extract_discovery_candidates,
)
from dripstone.handlers.hashing import digest_of
from dripstone.projections.entries import EntryState, Statement, Step
from dripstone.projections.knowledge import Knowledge
from dripstone.projections.vault import Vault


class Raised(Struct, frozen=True, array_like=True, gc=False):
    seq: int  # of the turn that raised it
    asked: int  # of the question, which is earlier if it waited for the asker's next turn
    candidate: DiscoveryCandidate


class Retractable(Struct, frozen=True, array_like=True, gc=False):
    """What "that" would mean if the same speaker's next words were "that's wrong"."""

    speaker: str
    entries: tuple[str, ...]


class ScopeData(Struct):
    name: str | None = None  # None while it has no turn that is not erased
    turns: int = 0
    clock: int = 0
    moment: int = 0  # how far it has merged the shared knowledge
    digest: str = ""
    entries: list[EntryState] = []
    candidates: list[Raised] = []
    awaiting: dict[str, list[Raised]] = {}  # by asker
    retractable: dict[str, Retractable] = {}  # by conversation
    cited: dict[str, list[int]] = {}  # for each entry, the seqs of the answers that cited it
    step_seqs: list[int] = []  # for each step of any entry, in order, its event
    step_rows: list[int] = []  # and its entry


T = TypeVar("T", Step, Raised)


def _at(items: list[T], seq: int) -> list[T]:
    return items[bisect_left(items, seq, key=attrgetter("seq")) : bisect_right(items, seq, key=attrgetter("seq"))]


class ScopeState:
    def __init__(self, moments: list[Knowledge], data: ScopeData | None = None) -> None:
        self.moments = moments
        self.data = data or ScopeData()
        self.vault = Vault(self.data.entries, self.data.clock, moments[self.data.moment])

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self.data)

    @classmethod
    def from_bytes(cls, content: bytes, moments: list[Knowledge]) -> "ScopeState":
        return cls(moments, msgspec.msgpack.decode(content, type=ScopeData))

    def apply(self, event: AnyEvent) -> Trace:
        """Fold one of the scope's events, and return the trace that it must have recorded."""
        if isinstance(event, TurnRecorded):
            return self.fold_turn(event)
        self.merge(event.seq)
        self.vault.seq = event.seq
        if isinstance(event, EntryRuled):
            self._rule(event)
        self._roll()
        return Trace(self.data.digest)

    def merge(self, seq: int) -> None:
        """Take in the shared events up to `seq`. Doing it late gives the same result as doing it at once."""
        data, moments = self.data, self.moments
        while data.moment + 1 < len(moments) and moments[data.moment + 1].seq <= seq:
            data.moment += 1
            self.vault.learn(moments[data.moment])
            self._roll()

    def fold_turn(self, event: TurnRecorded) -> Trace:
        data, vault, said = self.data, self.vault, event.said
        if data.moment + 1 < len(self.moments):
            self.merge(event.seq)
        vault.seq = event.seq
        data.turns += 1
        answer = event.answer if isinstance(event.answer, Answer) else None
        if isinstance(said, str):
            from_user, said_parts = said.startswith(BLANK_USER_TURN), None
            data.retractable.clear()  # a later "that's wrong" may have meant this turn
        else:
            from_user = said.role == "user"
            data.name = said.scope
            said_parts = said.scope, said.conversation, said.id, said.speaker, said.role, said.boundary_clean, said.text
        if from_user:
            data.clock = vault.clock = vault.clock + 1
        if isinstance(said, Said):
            self._take_in(event.seq, said, answer)
        if from_user and vault.knowledge.settings.vault_promotion_enabled:
            vault.promote_due()

        reading = said.reading if isinstance(said, Said) else None
        data.digest = trace_hash = digest_of(data.digest, self._changes(), said_parts, reading, answer)
        if isinstance(said, Said) and from_user and (data.awaiting or (answer and said.reading.subject)):
            self._discover(replace(event, trace=Trace(trace_hash)), said, answer)
        return Trace(trace_hash) if data.digest is trace_hash else Trace(trace_hash, data.digest)

    def steps_at(self, seq: int) -> list[tuple[EntryState, Step]]:
        data = self.data
        rows = data.step_rows[bisect_left(data.step_seqs, seq) : bisect_right(data.step_seqs, seq)]
        entries = (data.entries[row] for row in dict.fromkeys(rows))
        return [(entry, step) for entry in entries for step in _at(entry.history, seq)]

    def candidates_at(self, seq: int) -> list[DiscoveryCandidate]:
        return [raised.candidate for raised in _at(self.data.candidates, seq)]

    def would_retract(self, speaker: str, conversation: str) -> list[EntryState]:
        last = self.data.retractable.get(conversation)
        if last is None or last.speaker != speaker:
            return []
        entries = (self.vault.index.by_id.get(entry_id) for entry_id in last.entries)
        return [entry for entry in entries if entry and speaker in entry.holders]

    def _take_in(self, seq: int, said: Said, answer: Answer | None) -> None:
        data, reading = self.data, said.reading
        touched: list[str] = []
        if answer is not None and answer.citations:
            cited = [citation.id for citation in answer.citations if citation.kind == "entry"]
            for entry_id in cited:
                data.cited.setdefault(entry_id, []).append(seq)
            if answer.reply is not None and len(cited) == 1:  # with more, "that" is ambiguous
                touched = cited
        if (reading.claims or reading.retracts) and said.role == "user" and said.boundary_clean:
            if reading.retracts:
                for entry in self.would_retract(said.speaker, said.conversation):
                    self.vault.retract(entry, said.speaker, said.at)
            for number, claim in enumerate(reading.claims):
                text = said.text[claim.span[0] : claim.span[1]]
                statement = Statement(seq, data.turns, number, said.speaker, text, claim.hedged, claim.origin)
                touched.append(self.vault.state(said.scope, claim, statement, said.at, data.moment).id)
        if touched:
            data.retractable[said.conversation] = Retractable(said.speaker, tuple(touched))
        elif data.retractable:
            data.retractable.pop(said.conversation, None)

    def _discover(self, event: TurnRecorded, said: Said, answer: Answer | None) -> None:
        data, knowledge, reading = self.data, self.vault.knowledge, said.reading
        raised = [
            replace(held, seq=event.seq)
            for held in data.awaiting.pop(said.speaker, ())
            if said.boundary_clean
            and getattr(knowledge.settings, held.candidate.trigger)
            and AWAITS_NEXT_TURN[held.candidate.trigger](reading.intent)
        ]
        if answer and reading.subject:
            chains = [
                taught.chain for key, taught in knowledge.chains_on(reading.subject) if key.subject == reading.subject
            ]
            cited = self.vault.index.by_id.get(answer.citations[0].id) if answer.grounding_source == "vault" else None
            known = Circumstances(knowledge.settings, knowledge.lexicon, chains, cited.key if cited else None)
            for candidate in extract_discovery_candidates(event, reading.intent, reading.subject, known):
                held_back = candidate.trigger in AWAITS_NEXT_TURN
                queue = data.awaiting.setdefault(said.speaker, []) if held_back else raised
                queue.append(Raised(event.seq, event.seq, candidate))
        if raised:
            data.candidates += raised
            data.digest = digest_of(data.digest, [each.candidate for each in raised])

    def _rule(self, event: EntryRuled) -> None:
        named = {(statement.seq, statement.claim) for statement in event.statements}
        for entry in self.data.entries:
            # Its first statement that is not erased is among those named, unless all of them are erased.
            if (entry.statements[0].seq, entry.statements[0].claim) in named:
                self.vault.rule(entry, event.falsified)

    def _changes(self) -> list[tuple[object, ...]] | None:
        steps = self.vault.steps
        if not steps:
            return None
        for entry, step in steps:
            self.data.step_seqs.append(step.seq)
            self.data.step_rows.append(entry.index)
        self.vault.steps = []
        return [(entry.id, step.status, step.reason, step.other, step.heat, step.residual) for entry, step in steps]

    def _roll(self) -> None:
        if changes := self._changes():
            self.data.digest = digest_of(self.data.digest, changes)
