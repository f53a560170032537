"""The list of a store's erasures, which is kept beside its backups, and carrying them out again after a restore."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import LIVE_ID_PREFIX
from dripstone.events.schema.turns import Said, Trace
from dripstone.events.schema.types import ContentErased, TurnRecorded
from dripstone.handlers.rules.hashing import erased_id
from dripstone.projections.erasure import plan_erasure
from dripstone.projections.store import Store
from dripstone.replay.audit.effects import LoggedEvent, logged_event, short_links
from dripstone.services.auditing.erasure import carry_out
from dripstone.session import Session


class Listed(Struct, frozen=True):
    """What a restore needs of an erasure's `LoggedEvent`."""

    event: ContentErased
    links: tuple[str, ...] = ()  # release 0.1.0 listed none

    def __post_init__(self) -> None:
        turns = list(self.event.turns)
        if turns != sorted(set(turns)) or len(self.links) not in (0, 1 + len(turns)):
            raise ValueError("the erasure's turns are not as they were listed")


def erasures(store: Store) -> list[LoggedEvent]:
    """Every erasure, oldest first. They quote nobody."""
    return [logged_event(store, event) for event in store.fetch(store.directory.erasures)]


def erase_again(session: Session, listed: Iterable[Listed]) -> list[ContentErased]:
    """Carry out those that the store lacks. Nobody else may be writing to it."""
    by_scope: dict[int, list[Listed]] = {}
    with session.reading() as store:
        first_link, key = short_links(store, [1]), store.tombstones.key or ""
    for each in listed:
        if each.links and each.links[:1] != first_link:
            raise InputError("the list of erasures is of another store than the backup")
        by_scope.setdefault(each.event.scope, []).append(each)
        key = key or each.event.key
    done = []
    # A scope's erasure is planned on what the one before it left, so each pass over the log takes one from each scope.
    for one_of_each in zip_longest(*by_scope.values()):
        with session.reading() as store:
            lacking = [each for each in one_of_each if each and (any(_turns(store, each)) or _ids(store, each, key))]
        if lacking:
            with session.writing() as tx:
                done += carry_out(tx, [_planned(tx.store, each, key) for each in lacking])
    return done


def _turns(store: Store, listed: Listed) -> Iterator[int]:
    """The seqs of its turns that the store still holds."""
    event = listed.event
    seqs, users, ids = [seq for seq in event.turns if seq <= store.position], set(event.user_turns), set(event.ids)
    for place, (turn, link) in enumerate(zip(store.fetch(seqs), short_links(store, seqs), strict=True), 1):
        if listed.links and listed.links[place] != link:
            continue  # the erased turn was lost in an earlier restore, and this one took its seq
        if not isinstance(turn, TurnRecorded) or turn.scope != event.scope:
            raise InputError(f"the list of erasures does not fit the backup at event {turn.seq}")
        if isinstance(said := turn.said, Said):
            named = said.id.startswith(LIVE_ID_PREFIX) or erased_id(event.key, said.scope, said.id) in ids
            if not named or (said.role == "user") != (turn.seq in users):
                raise InputError(f"the list of erasures does not fit the backup at event {turn.seq}")
            yield turn.seq


def _ids(store: Store, listed: Listed, key: str) -> set[str]:
    """Turns that came and went after the backup are not in it, but an import must still not bring them back."""
    return {each for each in listed.event.ids if each not in store.tombstones} if listed.event.key == key else set()


def _planned(store: Store, listed: Listed, key: str) -> ContentErased:
    """It keeps the first erasure's time, who asked for it, and its reference."""
    event, doomed = listed.event, set(_turns(store, listed))
    if doomed:
        turns = (each for each in store.fetch(store.directory.seqs(event.scope)) if isinstance(each, TurnRecorded))
        ordinals = {ordinal for ordinal, turn in enumerate(turns, 1) if turn.seq in doomed}
        plan = plan_erasure(store, event.scope, lambda _, ordinal: ordinal in ordinals, event.at, key)
        assert plan is not None
        planned = replace(plan.event, asked_by=event.asked_by, reference=event.reference)
        store.unload(event.scope)
    else:  # it only carries ids, so it goes into a scope that holds nothing else
        scope = store.directory.next_number
        planned = replace(event, scope=scope, turns=(), user_turns=(), answers=(), ids=(), upheld=(), trace=Trace(""))
    return replace(planned, ids=tuple(sorted(_ids(store, listed, key).union(planned.ids))))
