"""The events of the log. They record inputs only: all else is derived.

An erasable part that has been blanked is a string: see `BLANK`.
"""

from datetime import datetime
from typing import Literal

from dripstone.events.schema.changes import AnyChange, ClaimRef
from dripstone.events.schema.knowledge import Chain, PackKind, RuntimeConfig, SplitName
from dripstone.events.schema.record import Record
from dripstone.events.schema.turns import Answer, EpistemicStatus, Said, Trace

FORMAT_VERSION = 1

# A blanked part is one of these prefixes and then the part's salted digest.
BLANK = "erased:"
BLANK_USER_TURN = "erased-user:"  # the fold must still count it towards age

Decision = Literal["accepted", "rejected", "withdrawn"]


class Event(Record, frozen=True, tag_field="type"):
    seq: int  # from 1, without gaps


class ScopeEvent(Event, frozen=True):
    scope: int  # an opaque number, from 1


class TurnRecorded(ScopeEvent, frozen=True, tag="turn"):
    said: Said | str
    answer: Answer | str | None  # None when nothing was asked and no reply was given
    trace: Trace | str


class EntryRuled(ScopeEvent, frozen=True, tag="entry_ruled"):
    """A reviewer falsified an entry, or undid that."""

    at: datetime
    statements: tuple[ClaimRef, ...]  # all of the entry's, so that the ruling outlives the erasure of some
    falsified: bool
    reviewer: str


class ContentErased(ScopeEvent, frozen=True, tag="content_erased"):
    """Blanks every part of `turns`, the answers of `answers`, and the scope's traces from its first turn named."""

    at: datetime
    turns: tuple[int, ...]
    user_turns: tuple[int, ...]  # those of `turns` that a user said
    answers: tuple[int, ...]
    key: str
    ids: tuple[str, ...]  # keyed hashes of the erased ids, so that an import cannot bring them back
    trace: Trace | str


class MovedStatus(Record, frozen=True):
    statement: ClaimRef
    before: EpistemicStatus
    after: EpistemicStatus


class RulesUpgraded(ScopeEvent, frozen=True, tag="rules_upgraded"):
    """Written once for each scope by a release whose fold derives something else."""

    at: datetime
    rules: int
    moved: tuple[MovedStatus, ...]
    trace: Trace | str


class SharedEvent(Event, frozen=True):
    at: datetime


class StoreCreated(SharedEvent, frozen=True, tag="store_created"):
    format: int
    rules: int


class SettingsChanged(SharedEvent, frozen=True, tag="settings_changed"):
    settings: RuntimeConfig


class PackInstalled(SharedEvent, frozen=True, tag="pack_installed"):
    name: str
    kind: PackKind
    seal: str
    proposal: str | None = None  # None when an operator installed it


class SplitStored(SharedEvent, frozen=True, tag="split_stored"):
    name: SplitName
    seal: str
    proposal: str | None = None


class CorpusSeeded(SharedEvent, frozen=True, tag="corpus_seeded"):
    """The starter corpus. It is written only in the batch that creates the store."""

    chains: tuple[Chain, ...]


class ChangeProposed(SharedEvent, frozen=True, tag="change_proposed"):
    id: str
    change: AnyChange
    evidence: tuple[ClaimRef, ...] = ()  # entries that must still be COHERENT at acceptance
    dissent: tuple[ClaimRef, ...] = ()
    source_turn: int | None = None  # the seq of the turn that raised the candidate
    trigger: str | None = None


class GateRan(SharedEvent, frozen=True, tag="gate_ran"):
    proposal: str
    passed: bool  # False rejects the proposal
    basis: str  # a digest of the corpus, packs, recognizers and splits that it ran on
    report: str  # the seal of the full report


class ProposalReviewed(SharedEvent, frozen=True, tag="proposal_reviewed"):
    proposal: str
    decision: Decision
    reviewer: str
    note: str = ""


AnyEvent = (
    TurnRecorded
    | EntryRuled
    | ContentErased
    | RulesUpgraded
    | StoreCreated
    | SettingsChanged
    | PackInstalled
    | SplitStored
    | CorpusSeeded
    | ChangeProposed
    | GateRan
    | ProposalReviewed
)
