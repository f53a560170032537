"""The fold of shared events: settings, packs, splits, proposals and the corpus.

Their preconditions were checked when they were written, so nothing here can refuse one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import msgspec

from dripstone.events.schema.knowledge import Case, Pack, Recognizer, RuntimeConfig, SplitName
from dripstone.events.schema.types import (
    ChangeProposed,
    CorpusSeeded,
    GateRan,
    PackInstalled,
    ProposalReviewed,
    SettingsChanged,
    SharedEvent,
    SplitStored,
    StoreCreated,
)
from dripstone.handlers.rules.hashing import digest_of, id_of
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.handlers.rules.version import RULES_VERSION, check_rules
from dripstone.projections.shared.corpus import Corpus
from dripstone.projections.shared.knowledge import Knowledge

ProposalState = Literal["pending", "accepted", "rejected", "withdrawn"]


@dataclass
class ProposalRecord:
    proposed: ChangeProposed
    gates: list[GateRan] = field(default_factory=list)
    review: ProposalReviewed | None = None

    @property
    def state(self) -> ProposalState:
        if self.review:
            return self.review.decision
        return "rejected" if self.gates and not self.gates[-1].passed else "pending"


def recognizer_id(recognizer: Recognizer) -> str:
    return id_of("recognizer", recognizer)


class Shared:
    def __init__(self, get_object: Callable[[str], bytes], events: Iterable[SharedEvent] = ()) -> None:
        self.get_object = get_object
        self.load_pack = cache(lambda seal: msgspec.json.decode(get_object(seal), type=Pack))
        self.events: list[SharedEvent] = []
        self.rules = RULES_VERSION  # that the store was last written under
        self.corpus = Corpus()
        self.packs: dict[str, PackInstalled] = {}
        self.splits: dict[SplitName, str] = {}
        self.recognizers: dict[str, Recognizer] = {}
        self.proposals: dict[str, ProposalRecord] = {}
        self.moments = [Knowledge(0, RuntimeConfig(), 0, self.corpus, Lexicon)]
        for event in events:
            self.apply(event)

    @property
    def now(self) -> Knowledge:
        return self.moments[-1]

    def apply(self, event: SharedEvent) -> None:
        self.events.append(event)
        match event:
            case StoreCreated():
                check_rules(event.rules)
                self.rules = event.rules
            case SettingsChanged():
                self._advance(event.seq, settings=event.settings)
            case PackInstalled():
                self.packs[event.name] = event
                self._advance(event.seq, reworded=True)
            case SplitStored():
                self.splits[event.name] = event.seal
            case CorpusSeeded():
                for chain in event.chains:
                    self.corpus.add(chain, "authored", None, event.seq)
                self._advance(event.seq, retaught=[chain.subject for chain in event.chains])
            case ChangeProposed():
                self.proposals[event.id] = ProposalRecord(event)
            case GateRan():
                self.proposals[event.proposal].gates.append(event)
            case ProposalReviewed():
                self.proposals[event.proposal].review = event
                if event.decision == "accepted":
                    self._accept(self.proposals[event.proposal].proposed, event.seq)

    def pack(self, name: str) -> Pack | None:
        return self.load_pack(self.packs[name].seal) if name in self.packs else None

    def cases(self, split: SplitName) -> tuple[Case, ...]:
        seal = self.splits.get(split)
        return msgspec.json.decode(self.get_object(seal), type=tuple[Case, ...]) if seal else ()

    def basis(self) -> str:
        """Changes whenever something does that a gate result rests on. Holdout is not among them."""
        return digest_of(
            self.now.settings,
            [(taught.id, taught.superseded_by) for taught in self.corpus.chains.values()],
            [installed.seal for installed in self.packs.values()],
            list(self.recognizers),
            [self.splits.get("dev"), self.splits.get("public")],
        )

    def digest(self) -> str:
        states = [(proposal_id, record.state) for proposal_id, record in self.proposals.items()]
        return digest_of(self.basis(), self.splits.get("holdout"), states)

    def _accept(self, proposed: ChangeProposed, seq: int) -> None:
        change = proposed.change
        added = [self.corpus.add(chain, change.provenance, proposed.id, seq) for chain in change.chains]
        successor = added[0].id if len(added) == 1 else proposed.id
        ended = [self.corpus.supersede(old, successor, seq) for old in change.supersedes]
        self.recognizers.update((recognizer_id(recognizer), recognizer) for recognizer in change.recognizers)
        for retired in change.retires:
            del self.recognizers[retired]
        reworded = bool(change.recognizers or change.retires)
        self._advance(seq, reworded=reworded, retaught=[taught.chain.subject for taught in added + ended])

    def _advance(
        self, seq: int, *, settings: RuntimeConfig | None = None, reworded: bool = False, retaught: Iterable[str] = ()
    ) -> None:
        moment = replace(self.now, seq=seq, retaught=frozenset(retaught), before=self.now)
        if settings is not None:
            moment = replace(moment, settings=settings, settings_seq=seq)
        if reworded:
            seals, recognizers = [installed.seal for installed in self.packs.values()], dict(self.recognizers)
            moment = replace(moment, load_lexicon=cache(lambda: Lexicon(map(self.load_pack, seals), recognizers)))
        self.moments.append(moment)
