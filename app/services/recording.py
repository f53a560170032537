"""The calls of `Runtime` that record turns, and the one that erases them."""

import os
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, Unpack

import msgspec
from msgspec import Struct

from dripstone.access import Access
from dripstone.events.errors import InputError, StoreError
from dripstone.events.schema.messages import Message, check_message, check_text, instant
from dripstone.events.schema.readings import Claim
from dripstone.events.schema.turns import Citation, Role, Said
from dripstone.events.schema.types import AnyEvent
from dripstone.handlers.reading.host_claims import read_message
from dripstone.handlers.rules.discovery import DiscoveryCandidate
from dripstone.importers.options import ImportOptions
from dripstone.projections.answering.turns import quote_turns, take_turn
from dripstone.projections.scope.rows import Turn, turn_row
from dripstone.projections.store import IDS, SEARCH, STATE, Store
from dripstone.projections.tombstones import Tombstones
from dripstone.services.erasure import plan_erasure
from dripstone.services.ingesting import Ingested, IngestProgress, Spool
from dripstone.sinks import Clock, DiscoveryCandidateSink

ALREADY_RECORDED = "already recorded"
ERASED = "erased earlier"
WORTH_INDEXING_AHEAD = 50_000  # turns imported into one scope


class TurnOptions(TypedDict, total=False):
    speaker: str | None
    role: Role
    conversation: str | None
    id: str | None
    at: datetime | str | None
    boundary_clean: bool
    claims: Iterable[Claim | Mapping[str, Any]] | None


class Erasure(Struct, frozen=True):
    seq: int | None  # None for a dry run
    turns: int
    answers: int


class Recording(Access):
    def __init__(self, store: Store, path: Path | None, clock: Clock) -> None:
        super().__init__(store, path, clock)
        self._sinks: list[DiscoveryCandidateSink] = []
        self._tombstones: Tombstones | None = None

    def observe(self, text: str, *, scope: str, **options: Unpack[TurnOptions]) -> Turn:
        """Record a message. It is on disk when this returns."""
        return self._record_one(self._message(text, scope, **options), reply=False)

    def chat(self, text: str, *, scope: str, **options: Unpack[TurnOptions]) -> Turn:
        """Record a message and answer it."""
        return self._record_one(self._message(text, scope, **options), reply=True)

    def attach_discovery_sink(self, sink: DiscoveryCandidateSink) -> None:
        """Send it each candidate that a turn recorded through this runtime raises from now on."""
        self._sinks.append(sink)

    def ingest(
        self, *paths: str | os.PathLike[str], progress: IngestProgress = lambda *_: None, **options: Any
    ) -> list[Ingested]:
        """Import transcripts. `options` are those of `ImportOptions`. Nothing is written unless every file is good."""
        with closing(Spool()) as spool:
            for path in paths:
                spool.take(Path(path), ImportOptions(**options), self._screen, progress)
            done, total = 0, spool.scopes.total()
            for summary, messages in spool.batches():
                raised: list[DiscoveryCandidate] = []
                with self._writing() as store:
                    for message in messages:
                        # Another process may have recorded or erased it since it was checked.
                        if reason := self._why_skip(store, message):
                            summary.skipped[reason] += 1
                        else:
                            self._record(store, message, False, raised)
                            summary.added += 1
                self._emit(raised)
                done += len(messages)
                progress("Recording", done, total)
            self._index_large_scopes(spool.scopes, progress)
            return spool.summaries

    def erase(
        self, *, scope: str, speaker: str | None = None, turn: str | None = None, dry_run: bool = False
    ) -> Erasure:
        """Remove a scope's, a speaker's or one turn's personal content from every file of the store, for good."""
        check_text("scope", scope)
        if speaker is not None and turn is not None:
            raise InputError("name a speaker or a turn, not both")
        with self._reading() if dry_run else self._writing() as store:
            key = self._erased(store).key or secrets.token_hex(32)
            event = plan_erasure(store, scope, speaker, turn, self._now(), key)
            if not dry_run:
                try:
                    store.log.erase(event)
                finally:
                    store.forget()
        return Erasure(None if dry_run else event.seq, len(event.turns), len(event.answers))

    def _message(
        self,
        text: str,
        scope: str,
        speaker: str | None = None,
        role: Role = "user",
        conversation: str | None = None,
        id: str | None = None,
        at: datetime | str | None = None,
        boundary_clean: bool = True,
        claims: Iterable[Claim | Mapping[str, Any]] | None = None,
    ) -> Message:
        try:
            given = None if claims is None else msgspec.convert(msgspec.to_builtins(list(claims)), tuple[Claim, ...])
        except (msgspec.ValidationError, TypeError) as error:
            raise InputError(f"claims: {error}") from None
        when = self._now() if at is None else instant(at)
        who = role if speaker is None else speaker
        return check_message(Message(scope, text, who, role, conversation or "", id, when, boundary_clean, given))

    def _record_one(self, message: Message, reply: bool) -> Turn:
        raised: list[DiscoveryCandidate] = []
        self._load_ahead(message, reply)
        with self._writing() as store:
            reason = self._why_skip(store, message)
            if reason is ERASED:
                raise InputError("a turn with this id was erased, and cannot be recorded again")
            if reason and message.id:
                event = store.event(store.view(IDS, store.directory.numbers[message.scope]).seq_of(message.id) or 0)
            else:
                event = self._record(store, message, reply, raised)
        self._emit(raised)
        turn = turn_row(event)
        if turn is None:
            raise StoreError("the turn's cache names an event that is not a turn: delete the store's cache folder")
        return turn

    def _load_ahead(self, message: Message, reply: bool) -> None:
        """A large scope takes seconds to load, and other writers must not wait for that."""
        if self._store.has_loaded(SEARCH if reply else STATE, self._store.directory.numbers.get(message.scope, -1)):
            return
        with self._reading() as store:
            if number := store.directory.numbers.get(message.scope):
                store.state(number)
                if reply:
                    store.view(SEARCH, number)

    def _record(self, store: Store, message: Message, reply: bool, raised: list[DiscoveryCandidate]) -> AnyEvent:
        reading = read_message(message, store.shared.now.lexicon)
        number = store.directory.numbers.get(message.scope) or store.directory.next_number
        state = store.state(number)

        def quoter(said: Said) -> tuple[Citation, ...]:
            return quote_turns(said, state, store.view(SEARCH, number), store.fetch)

        earlier = len(state.data.candidates)
        event = take_turn(state, store.position + 1, number, message, reading, quoter if reply else None)
        store.add(event, state)
        if self._sinks:
            raised += [each.candidate for each in state.data.candidates[earlier:]]
        return event

    def _index_large_scopes(self, added: Counter[str], progress: IngestProgress) -> None:
        """Or the first question there would wait for it."""
        for scope in [scope for scope, turns in added.items() if turns >= WORTH_INDEXING_AHEAD]:
            progress("Indexing for search", 0, 1)
            with self._reading() as store:
                if number := store.directory.numbers.get(scope):
                    store.view(SEARCH, number)

    def _screen(self, messages: list[Message]) -> Iterator[str | None]:
        """An error is raised in its message's turn, so that the caller can name the row."""
        reasons: list[str | None] = []
        try:
            with self._reading() as store:
                for message in messages:
                    if message.claims is not None:
                        read_message(message, store.shared.now.lexicon)
                    reasons.append(self._why_skip(store, message))
        except InputError:
            yield from reasons
            raise
        yield from reasons

    def _why_skip(self, store: Store, message: Message) -> str | None:
        if message.id is None:
            return None
        number = store.directory.numbers.get(message.scope)
        if number and store.view(IDS, number).repeat_of(message.id, message.text):
            return ALREADY_RECORDED
        return (
            ERASED if store.directory.erasures and self._erased(store).erasure_of(message.scope, message.id) else None
        )

    def _erased(self, store: Store) -> Tombstones:
        if self._tombstones is None or self._tombstones.as_of != store.last_erasure:
            self._tombstones = Tombstones(store)
        return self._tombstones

    def _emit(self, candidates: list[DiscoveryCandidate]) -> None:
        for candidate in candidates:
            for sink in self._sinks:
                sink.emit(candidate.line())
