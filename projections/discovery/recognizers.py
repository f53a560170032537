"""Finding, in past traffic, the phrasings that the reader missed and what they would newly read."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from dripstone.events.schema.changes import ClaimRef
from dripstone.events.schema.knowledge import Recognizer
from dripstone.events.schema.readings import Claim
from dripstone.events.schema.turns import EpistemicStatus, Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.handlers.reading import lemmas, read
from dripstone.handlers.reading.templates import shape_of
from dripstone.handlers.rules.conflict import NO_OWNER, ClaimKey
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.handlers.teaching.derivation import Anchors, Sighting, derive
from dripstone.projections.discovery.completion import reference_to
from dripstone.projections.shared.fold import recognizer_id
from dripstone.projections.store import Store


class NewReading(Struct, frozen=True):
    seq: int
    scope: str
    speaker: str
    text: str
    claim: Claim


def missed_phrasings(store: Store) -> dict[Recognizer, tuple[ClaimRef, ...]]:
    """Each recognizer that can be derived and is not in use, with its anchors."""
    lexicon, anchors = store.shared.now.lexicon, _anchors(store)
    if not anchors:
        return {}
    index, names = Anchors(anchors, lexicon), set[str]()
    sightings: list[Sighting] = []
    for _, said in _evidence_turns(store):
        names.update((said.speaker, said.scope))
        if seen := list(index.sightings(said.text)):
            already = {claim.connective for claim in read(said.text, lexicon).claims}
            sightings += [sighting for sighting in seen if sighting.anchor.connective not in already]
    derived = derive(sightings, {word for name in names for word in lemmas(name) if name.isalpha()})
    return {
        recognizer: tuple(sorted((anchors[key] for key in keys), key=lambda ref: (ref.seq, ref.claim)))
        for recognizer, keys in derived.items()
        if recognizer_id(recognizer) not in lexicon.recognizers
    }


def new_readings(store: Store, recognizers: Sequence[Recognizer]) -> Iterator[NewReading]:
    """The claims that these would have read in recorded turns, which were not read then."""
    if not recognizers:
        return
    now, added = store.shared.now.lexicon, {recognizer_id(each): each for each in recognizers}
    lexicon, links = Lexicon(now.packs, now.recognizers | added), [set(shape_of(r.template).link) for r in recognizers]
    for seq, said in _evidence_turns(store):
        words = set(lemmas(said.text))
        if any(link <= words for link in links):
            for claim in read(said.text, lexicon).claims:
                if claim.origin in added and claim not in said.reading.claims:
                    yield NewReading(seq, said.scope, said.speaker, said.text[claim.span[0] : claim.span[1]], claim)


def _anchors(store: Store) -> dict[ClaimKey, ClaimRef]:
    anchors: dict[ClaimKey, ClaimRef] = {}
    for state in store.states():
        for entry in state.data.entries:
            key = state.vault.index.key(entry) if entry.status is EpistemicStatus.COHERENT else None
            if key and key.owner == NO_OWNER and key.object and not key.negated:
                anchors.setdefault(key, reference_to(entry))
    return anchors


def _evidence_turns(store: Store) -> Iterator[tuple[int, Said]]:
    for chunk in store.log.read(0, store.position):
        for event in chunk:
            said = event.said if isinstance(event, TurnRecorded) else None
            if isinstance(said, Said) and said.role == "user" and said.boundary_clean:
                yield event.seq, said
