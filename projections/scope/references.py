"""Settling what a new turn refers to, so that its reading can name earlier turns and the fold need not guess."""

from itertools import islice

from msgspec.structs import replace

from dripstone.events.schema.messages import Message
from dripstone.events.schema.readings import Reading, StatementRef
from dripstone.events.schema.turns import Answer, Said
from dripstone.projections.remembered import Remembered

TURNS_LOOKED_AT = 50


def resolve(reading: Reading, message: Message, past: Remembered) -> Reading:
    heard = message.role == "user" and message.boundary_clean
    return replace(reading, withdraws=_taken_back(message, past) if reading.retracts and heard else (), reader=2)


def _taken_back(message: Message, past: Remembered) -> tuple[StatementRef, ...]:
    """The speaker's own claims that the conversation's last turn stated, or was answered from."""
    for ordinal, turn in islice(past.recent_turns(), TURNS_LOOKED_AT):
        if not isinstance(turn.said, Said):
            break
        if turn.said.conversation != message.conversation:
            continue
        if turn.said.speaker != message.speaker:
            break
        vault = past.state.vault
        entries = [entry for entry, _ in vault.stated_in(ordinal)]
        if isinstance(turn.answer, Answer) and turn.answer.reply is not None:
            cited = [citation.id for citation in turn.answer.citations if citation.kind == "entry"]
            entries += filter(None, map(vault.index.by_id.get, cited if len(cited) == 1 else ()))
        held = (entry for entry in entries if message.speaker in entry.holders)
        own = (each for entry in held for each in entry.statements if each.speaker == message.speaker)
        return tuple(StatementRef(each.turn, each.claim) for each in own)
    return ()
