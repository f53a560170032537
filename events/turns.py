"""What a turn records: the message, how it was read and how it was answered.

These types are stored. A new field needs a default, so that old events keep their bytes and hashes.
"""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Role = Literal["user", "assistant", "tool"]
Owner = Literal["speaker", "scope"]
GroundingSource = Literal["corpus", "vault", "pack", "none"]

# The subject of a claim about its owner: "I live in Oslo", "we use Postgres".
SELF = "self"


class Intent(StrEnum):
    DEFINITION = "definition"
    CAUSE = "cause"
    VERIFICATION = "verification"
    COMPARISON = "comparison"
    PROCEDURE = "procedure"
    RECALL = "recall"
    CORRECTION = "correction"
    CONFIRMATION = "confirmation"
    STATEMENT = "statement"
    UNKNOWN = "unknown"


class EpistemicStatus(StrEnum):
    SPECULATIVE = "speculative"
    COHERENT = "coherent"
    CONTESTED = "contested"
    FALSIFIED = "falsified"


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """An immutable value whose defaults are left out of its bytes."""


class Claim(Record, frozen=True):
    """One thing that a turn asserts, as lemmas and pack terms."""

    subject: str
    connective: str
    object: str  # empty where the verb takes none
    negated: bool = False
    state: str | None = None  # of the subject: the disk is *full*
    object_state: str | None = None
    owner: Owner | None = None
    hedged: bool = False
    span: tuple[int, int] = (0, 0)  # character offsets in the turn's text
    origin: str = "reader"  # or "host", or the id of a recognizer


class Question(Record, frozen=True):
    """The claim that would answer a question, with None for each part that is asked for or left open."""

    subject: str | None = None
    connective: str | None = None
    object: str | None = None
    negated: bool = False
    state: str | None = None
    object_state: str | None = None
    owner: Owner | None = None


class Reading(Record, frozen=True):
    intent: Intent = Intent.UNKNOWN
    subject: str | None = None
    state: str | None = None
    claims: tuple[Claim, ...] = ()
    question: Question | None = None  # set exactly when the intent is one that asks
    retracts: bool = False  # takes back what was just said: "No, that's wrong"


class Said(Record, frozen=True):
    """The first erasable part of a turn: what was said, and how it was read."""

    scope: str
    id: str
    speaker: str
    role: Role
    text: str
    reading: Reading
    at: datetime | None = None
    conversation: str = ""
    boundary_clean: bool = True


class Citation(Record, frozen=True):
    """A source of an answer. A turn is named by its ordinal in the scope, never by its place in the log."""

    kind: Literal["chain", "entry", "term", "turn"]
    id: str
    text: str
    status: EpistemicStatus | None = None
    speaker: str | None = None
    turn: int | None = None
    origin: str = "reader"


class Answer(Record, frozen=True):
    """The second erasable part. An observed question has grounding but no reply."""

    grounding_source: GroundingSource
    reply: str | None = None
    citations: tuple[Citation, ...] = ()


class Trace(Record, frozen=True):
    """The third erasable part: what the fold derived, for replay to be checked against."""

    hash: str
    digest: str | None = None  # the scope's digest after the event, where it is not `hash` itself
