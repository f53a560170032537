"""Long-term memory for chat assistants that can show why it believes what it believes."""

from dripstone.events.changes import CaseEdit, PackMutationProposal, TeachingChainProposal
from dripstone.events.errors import DamageError, DripstoneError, InputError, RefusedError, StoreError
from dripstone.events.knowledge import Case, Chain, RuntimeConfig, Term
from dripstone.events.messages import MAX_TEXT, check_text
from dripstone.events.turns import Citation, Claim, EpistemicStatus, Intent, Reading
from dripstone.handlers import reading
from dripstone.handlers.discovery import DiscoveryCandidate, extract_discovery_candidates
from dripstone.handlers.energy import Energy
from dripstone.handlers.promotion import VaultPromotionPolicy
from dripstone.projections.rows import Entry, Turn
from dripstone.recognizing import DerivedRecognizer
from dripstone.replay.leads import Gap
from dripstone.replay.proposals import Proposal
from dripstone.replay.verify import Checkpoint
from dripstone.runtime import Runtime
from dripstone.shipped import default_lexicon
from dripstone.sinks import DiscoveryBufferSink, DiscoveryCandidateSink, DiscoveryMonthlyFileSink

__all__ = [
    "Case",
    "CaseEdit",
    "Chain",
    "Checkpoint",
    "Citation",
    "Claim",
    "DamageError",
    "DerivedRecognizer",
    "DiscoveryBufferSink",
    "DiscoveryCandidate",
    "DiscoveryCandidateSink",
    "DiscoveryMonthlyFileSink",
    "DripstoneError",
    "Energy",
    "Entry",
    "EpistemicStatus",
    "Gap",
    "InputError",
    "Intent",
    "PackMutationProposal",
    "Proposal",
    "Reading",
    "RefusedError",
    "Runtime",
    "RuntimeConfig",
    "StoreError",
    "TeachingChainProposal",
    "Term",
    "Turn",
    "VaultPromotionPolicy",
    "extract_discovery_candidates",
    "read",
]


def read(text: str) -> Reading:
    """How a store with the default packs would read this text."""
    check_text("text", text, MAX_TEXT, may_be_empty=True)
    return reading.read(text, default_lexicon())
