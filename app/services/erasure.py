"""Removing people's words from every file of the store, for good."""

import secrets
from datetime import datetime

from msgspec import Struct

from dripstone.events.errors import InputError, NotFoundError
from dripstone.events.schema.turns import Said
from dripstone.projections.erasure import Moved, Plan, plan_erasure
from dripstone.projections.lookup import scope_number
from dripstone.projections.store import Store
from dripstone.session import Session


class Erasure(Struct, frozen=True):
    seq: int | None  # None for a dry run
    turns: int
    answers: int
    moved: list[Moved]


def erase(
    session: Session, *, scope: str, speaker: str | None = None, turn: str | None = None, dry_run: bool = False
) -> Erasure:
    """Remove a scope's, a speaker's or one turn's personal content."""
    if speaker is not None and turn is not None:
        raise InputError("name a speaker or a turn, not both")
    if dry_run:
        with session.reading() as store:
            (event, moved), seq = _plan(store, scope, speaker, turn, session.now()), None
    else:
        with session.writing() as tx:
            event, moved = _plan(tx.store, scope, speaker, turn, tx.now())
            seq = tx.erase([event])[0].seq
    return Erasure(seq, len(event.turns), len(event.answers), moved)


def _plan(store: Store, scope: str, speaker: str | None, turn: str | None, at: datetime) -> Plan:
    number = scope_number(store, scope)
    if number is None:
        raise NotFoundError("there is no such scope, or it is erased already", kind="scope")

    def doomed(said: Said, ordinal: int) -> bool:
        return speaker in (None, said.speaker) and turn in (None, said.id)

    plan = plan_erasure(store, number, doomed, at, store.tombstones.key or secrets.token_hex(32))
    if plan is None:
        raise NotFoundError(f"the scope has no {'turn with that id' if turn else 'turn by that speaker'}", kind="turn")
    return plan
