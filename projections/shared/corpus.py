"""The corpus: every chain ever accepted. Nothing is removed, and the active set at any moment is a view."""

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.schema.knowledge import Chain, Provenance
from dripstone.handlers.rules.hashing import id_of
from dripstone.handlers.rules.lexicon import Lexicon


class TaughtChain(Struct, frozen=True):
    id: str
    chain: Chain
    provenance: Provenance
    proposal: str | None  # None for the starter corpus
    since: int
    until: int | None = None
    superseded_by: str | None = None  # the chain that replaced it, or the proposal that retired it

    def why_inactive(self, seq: int, lexicon: Lexicon) -> str | None:
        if self.since > seq:
            return "not yet taught"
        if self.until is not None and self.until <= seq:
            return f"superseded by {self.superseded_by}"
        for term in (self.chain.subject, self.chain.object):
            if term not in lexicon.canonical:
                return f"the term {term!r} left its pack"
            if lexicon.is_protected(term):
                return f"the term {term!r} is now in a protected pack"
        return None


def chain_id(chain: Chain, proposal: str | None) -> str:
    return id_of("chain", chain, proposal)


class Corpus:
    def __init__(self) -> None:
        self.chains: dict[str, TaughtChain] = {}
        self.by_term: dict[str, tuple[TaughtChain, ...]] = {}

    def add(self, chain: Chain, provenance: Provenance, proposal: str | None, seq: int) -> TaughtChain:
        taught = TaughtChain(chain_id(chain, proposal), chain, provenance, proposal, seq)
        self.chains[taught.id] = taught
        for term in dict.fromkeys((chain.subject, chain.object)):
            self.by_term[term] = (*self.by_term.get(term, ()), taught)
        return taught

    def supersede(self, old_id: str, successor: str, seq: int) -> TaughtChain:
        taught = self.chains[old_id] = replace(self.chains[old_id], until=seq, superseded_by=successor)
        for term in (taught.chain.subject, taught.chain.object):
            self.by_term[term] = tuple(taught if each.id == old_id else each for each in self.by_term[term])
        return taught

    def copy(self) -> "Corpus":
        twin = Corpus()
        twin.chains, twin.by_term = self.chains.copy(), self.by_term.copy()
        return twin
