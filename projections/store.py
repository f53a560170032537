"""A log together with the views folded from it. A view is loaded when first needed, and then kept current."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

from dripstone.events.errors import NotFoundError
from dripstone.events.schema.types import AnyEvent, ContentErased, ScopeEvent, SharedEvent
from dripstone.events.storage.caches import ALL_SCOPES, scope_of
from dripstone.events.storage.log import Log
from dripstone.handlers.rules.version import RULES_VERSION
from dripstone.projections.census import Census
from dripstone.projections.directory import Directory
from dripstone.projections.gaps.topics import Topics
from dripstone.projections.recall.nearest import Recall
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.scope.turn_ids import TurnIds
from dripstone.projections.search.index import SearchIndex
from dripstone.projections.shared.fold import Shared
from dripstone.projections.snapshots import Snapshots, name_of
from dripstone.projections.tombstones import Tombstones

# A view is saved once this many events would otherwise be folded again at each opening.
WORTH_SAVING = 32
WORTH_SAVING_ACROSS_SCOPES = 1_000
WORTH_SAVING_WHILE_OPEN = 256
WORTH_BUILDING_AHEAD = 50_000  # events written, after which closing builds the views of the whole store
_BYTES_PER_EVENT = 1_000  # of a snapshot, for each event that it must lag by before an open store saves it again
MOST_SCOPES_LOADED = 10_000  # between calls; past this, those that were used longest ago are saved and unloaded
DIRECTORY = "directory"


class View(Protocol):
    def apply(self, event: AnyEvent) -> object: ...
    def to_bytes(self) -> bytes: ...


V = TypeVar("V", bound=View)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ViewKind(Generic[V]):
    """A view of one scope gets that scope's events, and a view of `ALL_SCOPES` gets every event."""

    name: str
    new: Callable[["Store", int], V]
    load: Callable[[bytes, "Store"], V]
    fed: bool = True  # if not, it gets no events: it catches up by itself, and says so through `Store.changed`


STATE = ViewKind(
    "state",
    lambda store, scope: ScopeState(store.shared.moments, erasures=store.erasures_in(scope)),
    lambda content, store: ScopeState.from_bytes(content, store.shared.moments),
)
IDS = ViewKind("ids", lambda *_: TurnIds(), lambda content, _: TurnIds.from_bytes(content))
SEARCH = ViewKind("search", lambda *_: SearchIndex(), lambda content, _: SearchIndex.from_bytes(content))
TOPICS = ViewKind("topics", lambda *_: Topics(), lambda content, _: Topics.from_bytes(content))
CENSUS = ViewKind("_census", lambda *_: Census(), lambda content, _: Census.from_bytes(content), fed=False)

# `verify` compares the snapshots of these with a full replay.
SCOPE_VIEWS: list[ViewKind[Any]] = [STATE, IDS, SEARCH]
STORE_VIEWS: list[ViewKind[Any]] = [TOPICS]


@dataclass(slots=True)
class _Loaded:
    view: Any
    unsaved: int
    saved_bytes: int = 0


class Store:
    """Not thread-safe: a `Session` lets one thread in at a time. With `until`, it is the store as it was then."""

    def __init__(self, log: Log, until: int | None = None, *, cached: bool = True) -> None:
        self.log = log
        self.until = until
        self.cached = cached
        self._snapshots = Snapshots(log)
        self._staged_count = 0
        # Erasure reaches back in time, so a view of the past must follow the erasures that came after it.
        self._present = None if until is None else Store(log)
        self.forget()

    def forget(self) -> None:
        """Drop all that was derived. The next `refresh` derives it again from the log."""
        self.directory = Directory()
        self.shared: Shared = Shared(self.log.get_object)
        self.staged: list[AnyEvent] = []  # the views have seen these, and the log has not yet
        self._loaded: OrderedDict[int, dict[ViewKind[Any], _Loaded]] = OrderedDict()  # the last used last
        self._recalls: dict[int, Recall] = {}
        self._kept: dict[object, Any] = {}
        self._directory_saved = self._tidied = 0

    @property
    def position(self) -> int:
        return self.directory.position

    @property
    def last_erasure(self) -> int:
        """Whatever is worked out from turns, and kept, must be dropped when this changes."""
        return self._erasure_directory.last_erasure(ALL_SCOPES)

    @property
    def _erasure_directory(self) -> Directory:
        return (self._present or self).directory

    def refresh(self) -> None:
        """Catch up with what any process has committed."""
        head = self._past_head(self._present, self.until or 0) if self._present else self.log.refresh()
        if head == self.position:
            return
        opening = self.position == 0
        if opening:
            self._load_directory(head)
            self._tidied = head
        self._catch_up(head)
        if opening and not self._present:
            self.drop_erased_caches()

    def stage(self, event: AnyEvent, folded: View | None = None) -> None:
        """Show the views an event that is about to be committed. `folded` is one that has seen it already."""
        self.staged.append(event)
        self._staged_count += 1
        self.absorb(event, folded)

    def fetch(self, seqs: Sequence[int]) -> Iterator[AnyEvent]:
        committed = self.position - len(self.staged)
        cut = bisect_right(seqs, committed)
        yield from self.log.fetch(seqs[:cut])
        yield from (self.staged[seq - committed - 1] for seq in seqs[cut:])

    def event(self, seq: int) -> AnyEvent:
        return next(self.fetch([seq]))

    def erasures_in(self, scope: int) -> list[ContentErased]:
        directory = self._erasure_directory
        seqs = directory.erasures if scope == ALL_SCOPES else directory.erasures_in.get(scope)
        return [event for event in self.log.fetch(seqs) if isinstance(event, ContentErased)] if seqs else []

    @property
    def tombstones(self) -> Tombstones:
        return self.kept(_tombstones)

    # Views

    def view(self, kind: ViewKind[V], scope: int) -> V:
        views = self._loaded.get(scope)
        loaded = (views and views.get(kind)) or self._load(kind, scope)
        self._loaded.move_to_end(scope)
        view: V = loaded.view
        return view

    def changed(self, kind: ViewKind[Any], scope: int = ALL_SCOPES) -> None:
        """A view has done work of its own that is worth saving."""
        self._loaded[scope][kind].unsaved += WORTH_SAVING_ACROSS_SCOPES

    def kept(self, make: Callable[["Store"], T]) -> T:
        """Something derived that lives in memory alone. It is made once, and again after an erasure."""
        if make not in self._kept:
            self._kept[make] = make(self)
        kept: T = self._kept[make]
        return kept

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

    def census(self) -> dict[str, int]:
        """How many entries of each status, and how many candidates, all scopes have."""
        census = self.view(CENSUS, ALL_SCOPES)
        moments = self.shared.moments
        for moment in moments[bisect_right(moments, census.moment, key=lambda each: each.seq) :]:
            census.allow_for(moment, lambda: self.topics)
        for scope in census.outdated(self.directory.latest):
            loaded = scope in self._loaded
            self._count(scope)
            if not loaded:
                self.unload(scope)
        return census.totals()

    def _count(self, scope: int) -> None:
        self.view(CENSUS, ALL_SCOPES).count(scope, self.state(scope), self.position)
        self._loaded[ALL_SCOPES][CENSUS].unsaved += WORTH_SAVING

    # Caches

    def cache_name(self, kind: ViewKind[Any], scope: int) -> str:
        holds_words = scope_of(kind.name) is not None
        return name_of(kind.name, scope, self._erasure_directory.last_erasure(scope) * holds_words)

    def drop_erased_caches(self) -> None:
        if self.cached and self.last_erasure:
            self._snapshots.drop_erased(self._erasure_directory.last_erasure)

    @property
    def is_untidy(self) -> bool:
        return len(self._loaded) > MOST_SCOPES_LOADED + 1 or self.position - self._tidied >= WORTH_SAVING_ACROSS_SCOPES

    def tidy(self) -> None:
        """Bound what a long-lived process holds, and what it must fold again if it is killed.

        A larger view waits for more events before it is saved, so that saving costs each turn the same.
        """
        self._tidied = self.position
        scopes = (scope for scope in self._loaded if scope != ALL_SCOPES)
        excess = len(self._loaded) - MOST_SCOPES_LOADED
        unused = set(islice(scopes, excess + MOST_SCOPES_LOADED // 100 if excess > 1 else 0))

        def is_due(scope: int, loaded: _Loaded) -> bool:
            while_open = max(_worth_saving(scope), WORTH_SAVING_WHILE_OPEN, loaded.saved_bytes // _BYTES_PER_EVENT)
            return loaded.unsaved >= (_worth_saving(scope) if scope in unused else while_open)

        self._save(unused, is_due, max(WORTH_SAVING_ACROSS_SCOPES, self.position // 64))
        for scope in unused:
            self.unload(scope)

    def save_caches(self) -> None:
        """Save all that is worth it, as when closing."""
        if self._can_save and self._staged_count >= WORTH_BUILDING_AHEAD:
            for kind in STORE_VIEWS:  # now, so that the next `gaps` or gate finds them nearly current
                self.view(kind, ALL_SCOPES)
        self._save(
            list(self._loaded), lambda scope, each: each.unsaved >= _worth_saving(scope), WORTH_SAVING_ACROSS_SCOPES
        )

    @property
    def _can_save(self) -> bool:
        """Reading a store of older rules writes nothing."""
        return self._present is None and self.shared.rules == RULES_VERSION and self.log.keeps_caches

    def _save(self, leaving: Iterable[int], is_due: Callable[[int, _Loaded], bool], directory_lag: int) -> None:
        def due() -> list[tuple[str, _Loaded]]:
            views = ((kind, scope, each) for scope, views in self._loaded.items() for kind, each in views.items())
            return [(self.cache_name(kind, scope), each) for kind, scope, each in views if is_due(scope, each)]

        def directory_is_due() -> bool:
            deleted = self._directory_saved < self.last_erasure
            return self.position - (0 if deleted else self._directory_saved) >= directory_lag

        if not self._can_save:
            return
        written = [scope for scope in leaving if self.has_loaded(STATE, scope) and self._loaded[scope][STATE].unsaved]
        if len(written) * WORTH_SAVING >= WORTH_SAVING_ACROSS_SCOPES:
            for scope in written:
                self._count(scope)
        if not (directory_is_due() or due()):
            return
        with self.log.locked():  # so that no erasure can come between catching up and saving
            self.refresh()
            for name, loaded in due():
                content = loaded.view.to_bytes()
                self._snapshots.save(name, self.position, content)
                loaded.unsaved, loaded.saved_bytes = 0, len(content)
            if directory_is_due():
                self._snapshots.save(DIRECTORY, self.position, self.directory.to_bytes())
                self._directory_saved = self.position

    # Following the log

    def _past_head(self, present: "Store", until: int) -> int:
        known = present.last_erasure
        present.refresh()
        if present.last_erasure != known:
            self.forget()
        if until > present.position:
            raise NotFoundError(f"there is no event {until}: the log ends at {present.position}", kind="event")
        return until

    def _load_directory(self, head: int) -> None:
        usable = range(max(1, self.last_erasure), head + 1)
        if self.cached and (saved := self._snapshots.load(DIRECTORY, usable, Directory.from_bytes)):
            for event in self.log.fetch(saved[0].shared):
                if isinstance(event, SharedEvent):
                    self.shared.apply(event)
            self.directory, self._directory_saved, _ = saved

    def _catch_up(self, head: int) -> None:
        known, erased = self.position, set[int]()
        try:
            for chunk in self.log.read(known, head):
                for event in chunk:
                    if isinstance(event, ContentErased) and known:  # it has blanked what was read before
                        erased.add(event.scope)
                        self.unload(event.scope)
                        self.unload(ALL_SCOPES)
                        self._kept.clear()
                    self.absorb(event)
            if erased:
                seqs = sorted(seq for scope in erased for seq in self.directory.newest_first(scope))
                self.directory.look_again(erased, self.log.fetch(seqs))
        except BaseException:
            self.forget()
            raise

    def absorb(self, event: AnyEvent, folded: View | None = None) -> None:
        """Take in the log's next event."""
        if isinstance(event, ScopeEvent):
            scopes: tuple[int, ...] = event.scope, ALL_SCOPES
        else:
            scopes = (ALL_SCOPES,)
            self.shared.apply(event)
        for scope in scopes:
            if views := self._loaded.get(scope):
                for kind, loaded in views.items():
                    if kind.fed:
                        loaded.unsaved += 1
                        if loaded.view is not folded:
                            loaded.view.apply(event)
        self.directory.apply(event)

    def _load(self, kind: ViewKind[V], scope: int) -> _Loaded:
        saved = None
        if self.cached and scope < self.directory.next_number:
            committed = range(1, self.position - len(self.staged) + 1)
            saved = self._snapshots.load(self.cache_name(kind, scope), committed, lambda b: kind.load(b, self))
        view, after, size = saved or (kind.new(self, scope), 0, 0)
        after = after if kind.fed else self.position
        seqs = range(after + 1, self.position + 1) if scope == ALL_SCOPES else self.directory.seqs(scope, after)
        for event in self.fetch(seqs):
            view.apply(event)
        loaded = self._loaded.setdefault(scope, {})[kind] = _Loaded(view, len(seqs), size)
        return loaded


def _worth_saving(scope: int) -> int:
    return WORTH_SAVING_ACROSS_SCOPES if scope == ALL_SCOPES else WORTH_SAVING


def _tombstones(store: Store) -> Tombstones:
    return Tombstones(store.erasures_in(ALL_SCOPES))
