"""What queries on shared knowledge return."""

from msgspec import Struct

from dripstone.events.schema.knowledge import PackKind, Provenance
from dripstone.events.schema.readings import Intent
from dripstone.projections.shared.corpus import TaughtChain
from dripstone.projections.shared.fold import Shared
from dripstone.projections.shared.knowledge import Knowledge


class CorpusChain(Struct, frozen=True):
    id: str
    subject: str
    intent: Intent
    connective: str
    object: str
    negated: bool
    state: str | None
    object_state: str | None
    sentence: str
    provenance: Provenance
    proposal: str | None
    superseded_by: str | None
    active: bool
    why_inactive: str | None


class InstalledPack(Struct, frozen=True):
    name: str
    kind: PackKind
    terms: int
    seal: str
    proposal: str | None


def chain_row(taught: TaughtChain, knowledge: Knowledge) -> CorpusChain:
    chain, why = taught.chain, taught.why_inactive(knowledge.seq, knowledge.lexicon)
    return CorpusChain(
        taught.id,
        chain.subject,
        chain.intent,
        chain.connective,
        chain.object,
        chain.negated,
        chain.state,
        chain.object_state,
        chain.sentence,
        taught.provenance,
        taught.proposal,
        taught.superseded_by,
        why is None,
        why,
    )


def chain_rows(shared: Shared) -> list[CorpusChain]:
    return [chain_row(taught, shared.now) for taught in shared.corpus.chains.values()]


def pack_rows(shared: Shared) -> list[InstalledPack]:
    return [
        InstalledPack(name, event.kind, len(shared.load_pack(event.seal).terms), event.seal, event.proposal)
        for name, event in shared.packs.items()
    ]
