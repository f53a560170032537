"""What today's rules would do differently with a recorded turn."""

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.schema.readings import Reading
from dripstone.events.schema.turns import Answer, GroundingSource, Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.handlers.reading import read
from dripstone.handlers.reading.host_claims import with_claims
from dripstone.projections.answering.turns import observed
from dripstone.projections.remembered import Remembered


class Difference(Struct, frozen=True):
    seq: int
    scope: str
    id: str
    text: str
    recorded: Reading
    today: Reading
    recorded_grounding: GroundingSource
    today_grounding: GroundingSource


def reread(past: Remembered, event: TurnRecorded) -> Difference | None:
    """Call it just before the event is folded: it uses the packs and the vault of that time."""
    said = event.said
    if not isinstance(said, Said):
        return None
    state = past.state
    state.merge(event.seq)
    today = read(said.text, state.vault.knowledge.lexicon)
    if any(claim.origin == "host" for claim in said.reading.claims):
        today = with_claims(today, said.reading.claims)
    today = replace(today, withdraws=said.reading.withdraws, reader=said.reading.reader)
    recorded = event.answer if isinstance(event.answer, Answer) else Answer("none")
    asking = replace(said, reading=today, role="user" if recorded.reply else said.role)
    answer = recorded if isinstance(event.answer, str) else observed(asking, past) or Answer("none")
    if today == said.reading and answer.grounding_source == recorded.grounding_source:
        return None
    return Difference(
        event.seq,
        said.scope,
        said.id,
        said.text,
        said.reading,
        today,
        recorded.grounding_source,
        answer.grounding_source,
    )
