"""A log together with the views folded from it. A view is loaded when first needed, and then kept current."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from dripstone.events.errors import DripstoneError, InputError
from dripstone.events.schema.types import AnyEvent, ContentErased, ScopeEvent, SharedEvent
from dripstone.events.storage.log import Log
from dripstone.projections import snapshots
from dripstone.projections.directory import Directory
from dripstone.projections.gaps.topics import Topics
from dripstone.projections.recall.nearest import Recall
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.scope.turn_ids import TurnIds
from dripstone.projections.search.index import SearchIndex
from dripstone.projections.shared.fold import Shared

# A view is saved once this many events would otherwise be folded again at each opening.
WORTH_SAVING = 32
WORTH_SAVING_ACROSS_SCOPES = 1_000
ALL_SCOPES = 0


class View(Protocol):
    def apply(self, event: AnyEvent) -> object: ...
    def to_bytes(self) -> bytes: ...


V = TypeVar("V", bound=View)


@dataclass(frozen=True, eq=False)
class ViewKind(Generic[V]):
    name: str
    new: Callable[[Shared], V]
    load: Callable[[bytes, Shared], V]


STATE = ViewKind("state", lambda shared: ScopeState(shared.moments), lambda b, s: ScopeState.from_bytes(b, s.moments))
IDS = ViewKind("ids", lambda _: TurnIds(), lambda content, _: TurnIds.from_bytes(content))
SEARCH = ViewKind("search", lambda _: SearchIndex(), lambda content, _: SearchIndex.from_bytes(content))
TOPICS = ViewKind("topics", lambda _: Topics(), lambda content, _: Topics.from_bytes(content))
DIRECTORY = "directory"


@dataclass(slots=True)
class _Loaded:
    view: Any
    unsaved: int


class Store:
    """Not thread-safe: `Runtime` lets one thread in at a time."""

    def __init__(self, log: Log, until: int | None = None, *, cached: bool = True) -> None:
        self.log = log
        self.until = until
        self.cached = cached
        self._link = lru_cache(maxsize=64)(log.link)
        self.forget()

    def forget(self) -> None:
        """Drop all that was derived. The next `refresh` derives it again from the log."""
        self.directory = Directory()
        self.shared = Shared(self.log.get_object)
        self._loaded: dict[int, dict[ViewKind[Any], _Loaded]] = {}
        self._recalls: dict[int, Recall] = {}
        self._pending: list[AnyEvent] = []
        self._saved = 0

    @property
    def position(self) -> int:
        return self.directory.position

    @property
    def last_erasure(self) -> int:
        return self.directory.erasures[-1] if self.directory.erasures else 0

    def refresh(self) -> None:
        """Catch up with what any process has committed."""
        head = self.log.refresh()
        if self.until is not None:
            if self.until > head:
                raise InputError(f"there is no event {self.until}: the log ends at {head}")
            head = self.until
        if head == self.position:
            return
        if self.position == 0:
            self._load_directory(head)
        if not self._catch_up(head):
            self.forget()
            self._catch_up(head)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Lock, catch up, let the caller decide and `add` events, then commit them as one batch."""
        with self.log.locked():
            self.refresh()
            try:
                yield
                if self._pending:
                    self.log.append(self._pending)
                    self._pending = []
            except BaseException as error:
                if self._pending or not isinstance(error, DripstoneError):
                    self.forget()  # the views have run ahead of the log
                raise

    def add(self, event: AnyEvent, folded: View | None = None) -> None:
        """Put an event in the batch. `folded` is a view that has seen it already."""
        self._pending.append(event)
        self._absorb(event, folded)

    def fetch(self, seqs: Sequence[int]) -> Iterator[AnyEvent]:
        committed = self.position - len(self._pending)
        cut = bisect_right(seqs, committed)
        yield from self.log.fetch(seqs[:cut])
        yield from (self._pending[seq - committed - 1] for seq in seqs[cut:])

    def event(self, seq: int) -> AnyEvent:
        return next(self.fetch([seq]))

    def view(self, kind: ViewKind[V], scope: int) -> V:
        views = self._loaded.get(scope)
        loaded = (views and views.get(kind)) or self._load(kind, scope)
        view: V = loaded.view
        return view

    def has_loaded(self, kind: ViewKind[Any], scope: int) -> bool:
        return kind in self._loaded.get(scope, ())

    def unload(self, scope: int) -> None:
        self._loaded.pop(scope, None)
        self._recalls.pop(scope, None)

    def state(self, scope: int) -> ScopeState:
        state = self.view(STATE, scope)
        state.merge(self.position)
        return state

    def states(self, name: str | None = None) -> Iterator[ScopeState]:
        """The named scope if it exists, or else every scope, in order of name."""
        numbers = self.directory.numbers
        names = sorted(numbers) if name is None else [name] if name in numbers else []
        return (self.state(numbers[each]) for each in names)

    def recall(self, scope: int) -> Recall:
        state = self.state(scope)
        if scope not in self._recalls:
            self._recalls[scope] = Recall(state.vault, state.moments)
        return self._recalls[scope]

    @property
    def topics(self) -> Topics:
        return self.view(TOPICS, ALL_SCOPES)

    def _snapshot(self, kind: ViewKind[V], scope: int) -> tuple[V, int] | None:
        name, erasure = f"{kind.name}-{scope}", self.last_erasure
        committed = self.position - len(self._pending)
        return snapshots.load(self.log, name, committed, erasure, self._link, lambda b: kind.load(b, self.shared))

    def save_caches(self) -> None:
        if self.until is not None or not self.log.writable or not (self._directory_lags() or self._unsaved()):
            return
        if self._directory_lags():
            self.view(TOPICS, ALL_SCOPES)  # now, so that the next `gaps` or gate finds it nearly current
        # Under the lock, so that no erasure can come between catching up and saving.
        with self.log.locked():
            self.refresh()
            stamp = self.position, self._link(self.position), self.last_erasure
            for name, loaded in self._unsaved():
                snapshots.save(self.log, name, *stamp, loaded.view.to_bytes())
                loaded.unsaved = 0
            if self._directory_lags():
                snapshots.save(self.log, DIRECTORY, *stamp, self.directory.to_bytes())
                self._saved = self.position

    def _directory_lags(self) -> bool:
        return self.position - self._saved >= WORTH_SAVING_ACROSS_SCOPES

    def _unsaved(self) -> list[tuple[str, _Loaded]]:
        return [
            (f"{kind.name}-{scope}", loaded)
            for scope, views in self._loaded.items()
            for kind, loaded in views.items()
            if loaded.unsaved >= (WORTH_SAVING_ACROSS_SCOPES if scope == ALL_SCOPES else WORTH_SAVING)
        ]

    def _load_directory(self, head: int) -> None:
        if self.cached and (saved := snapshots.load(self.log, DIRECTORY, head, None, self._link, Directory.from_bytes)):
            events = [event for event in self.log.fetch(saved[0].shared) if isinstance(event, SharedEvent)]
            self.shared = Shared(self.log.get_object, events)
            self.directory, self._saved = saved

    def _catch_up(self, head: int) -> bool:
        """False if an erasure has blanked events that were read before it."""
        from_start = self.position == 0
        for chunk in self.log.read(self.position, head):
            for event in chunk:
                if isinstance(event, ContentErased) and not from_start:
                    return False
                self._absorb(event)
        return True

    def _absorb(self, event: AnyEvent, folded: View | None = None) -> None:
        if isinstance(event, ScopeEvent):
            for scope in (event.scope, ALL_SCOPES):
                if views := self._loaded.get(scope):
                    for loaded in views.values():
                        loaded.unsaved += 1
                        if loaded.view is not folded:
                            loaded.view.apply(event)
        else:
            self.shared.apply(event)
        self.directory.apply(event)

    def _load(self, kind: ViewKind[V], scope: int) -> _Loaded:
        exists = scope < self.directory.next_number
        saved = self._snapshot(kind, scope) if self.cached and exists else None
        view, after = saved or (kind.new(self.shared), 0)
        seqs = range(after + 1, self.position + 1) if scope == ALL_SCOPES else self.directory.seqs(scope, after)
        for event in self.fetch(seqs):
            view.apply(event)
        loaded = self._loaded.setdefault(scope, {})[kind] = _Loaded(view, len(seqs))
        return loaded
