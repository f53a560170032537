"""The list of a store's erasures, which is kept beside its backups, and carrying them out again after a restore."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import msgspec
from msgspec.structs import asdict, replace

from dripstone.events.codec import lines
from dripstone.events.errors import InputError
from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.turns import Said, Trace
from dripstone.events.schema.types import ContentErased, TurnRecorded
from dripstone.handlers.rules.hashing import erased_id
from dripstone.projections.erasure import plan_erasure
from dripstone.projections.store import Store
from dripstone.replay.audit.effects import LoggedEvent, logged_event
from dripstone.services.erasure import carry_out
from dripstone.session import Session

_LINK_DIGITS = 16


class ErasureRecord(LoggedEvent, frozen=True):
    """Seqs alone would not do: another store has the same ones, and so does this one once it is restored."""

    store: str = ""  # the start of the first event's link. Release 0.1.0 listed neither this nor `links`
    links: tuple[str, ...] = ()  # the start of each erased turn's link


def erasures(store: Store) -> list[ErasureRecord]:
    """Every erasure, oldest first. They quote nobody."""
    (first,) = _links(store, [1])
    return [
        ErasureRecord(**asdict(logged_event(store, event)), store=first, links=_links(store, event.turns))
        for event in store.fetch(store.directory.erasures)
        if isinstance(event, ContentErased)
    ]


def erase_again(session: Session, records: Iterable[ErasureRecord]) -> list[ContentErased]:
    """Carry out those that the store lacks. Nobody else may be writing to it."""
    by_scope: dict[int, list[tuple[ContentErased, Sequence[str]]]] = {}
    with session.reading() as store:
        for record in records:
            event = _checked_event(store, record)
            by_scope.setdefault(event.scope, []).append((event, record.links))
        key = store.tombstones.key or next((listed[0][0].key for listed in by_scope.values()), "")
    done = []
    # A scope's erasure is planned on what the one before it left, so each pass over the log takes one from each scope.
    for one_of_each in zip_longest(*by_scope.values()):
        with session.reading() as store:
            lacking = [(e, links) for e, links in filter(None, one_of_each) if _is_lacking(store, e, links, key)]
        if lacking:
            with session.writing() as tx:
                planned = [_planned(tx.store, event, links, key) for event, links in lacking]
                done += carry_out(tx, planned)
    return done


def _links(store: Store, seqs: Sequence[int]) -> tuple[str, ...]:
    return tuple(lines.link_of(line)[:_LINK_DIGITS].decode() for line in store.log.stored_lines(seqs))


def _checked_event(store: Store, record: ErasureRecord) -> ContentErased:
    try:
        event = msgspec.convert(record.event, ContentErased)
    except msgspec.ValidationError as error:
        raise InputError(f"event {record.seq} in the list is not an erasure: {error}") from None
    if list(event.turns) != sorted(set(event.turns)) or len(record.links) not in (0, len(event.turns)):
        raise InputError(f"the erasure at event {record.seq} in the list is damaged")
    if record.store not in ("", *_links(store, [1])):
        raise InputError("the list of erasures is of another store than the backup")
    return event


def _turns_to_erase(store: Store, event: ContentErased, links: Sequence[str]) -> Iterator[int]:
    seqs = [seq for seq in event.turns if seq <= store.position]
    users, ids = set(event.user_turns), set(event.ids)
    for place, (turn, link) in enumerate(zip(store.fetch(seqs), _links(store, seqs), strict=True)):
        if links and links[place] != link:
            continue  # a turn of a history that an earlier restore gave up
        if not isinstance(turn, TurnRecorded) or turn.scope != event.scope:
            raise InputError(f"the list of erasures does not fit the backup at event {turn.seq}")
        if isinstance(said := turn.said, Said):
            named = said.id.startswith(LIVE_ID_PREFIX) or erased_id(event.key, said.scope, said.id) in ids
            if not named or (said.role == "user") != (turn.seq in users):
                raise InputError(f"the list of erasures does not fit the backup at event {turn.seq}")
            yield turn.seq


def _new_ids(store: Store, event: ContentErased, key: str) -> set[str]:
    """Turns that came and went after the backup are not in it, but an import must still not bring them back."""
    return {each for each in event.ids if each not in store.tombstones} if event.key == key else set()


def _is_lacking(store: Store, event: ContentErased, links: Sequence[str], key: str) -> bool:
    return bool(list(_turns_to_erase(store, event, links)) or _new_ids(store, event, key))


def _planned(store: Store, event: ContentErased, links: Sequence[str], key: str) -> ContentErased:
    """It keeps the first erasure's time, who asked for it, and its reference."""
    ids = _new_ids(store, event, key)
    planned = ContentErased(
        0,
        store.directory.next_number,
        at=event.at,
        turns=(),
        user_turns=(),
        answers=(),
        key=key,
        ids=(),
        trace=Trace(""),
    )
    if doomed := set(_turns_to_erase(store, event, links)):
        turns = (each for each in store.fetch(store.directory.seqs(event.scope)) if isinstance(each, TurnRecorded))
        ordinals = {ordinal for ordinal, turn in enumerate(turns, 1) if turn.seq in doomed}
        plan = plan_erasure(store, event.scope, lambda _, ordinal: ordinal in ordinals, event.at, key)
        assert plan is not None
        planned = plan.event
    return replace(
        planned, ids=tuple(sorted(ids.union(planned.ids))), asked_by=event.asked_by, reference=event.reference
    )
