"""`Runtime`: opening, creating and closing a store. Its other calls are grouped by topic in its base classes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from dripstone import shipped
from dripstone.access import check_count
from dripstone.events.errors import DripstoneError, InputError, StoreError
from dripstone.events.schema.knowledge import Pack, RuntimeConfig
from dripstone.events.schema.types import (
    FORMAT_VERSION,
    CorpusSeeded,
    PackInstalled,
    SettingsChanged,
    SplitStored,
    StoreCreated,
)
from dripstone.events.storage.file_log import FileLog
from dripstone.events.storage.memory_log import MemoryLog
from dripstone.projections.shared.fold import RULES_VERSION
from dripstone.projections.store import Store
from dripstone.services.courses import Courses
from dripstone.services.evaluating import SPLITS, Evaluating
from dripstone.services.history import History, open_log
from dripstone.services.queries import Queries
from dripstone.services.recognizing import Recognizing
from dripstone.services.recording import Recording
from dripstone.services.teaching import Teaching
from dripstone.services.vocabulary import Vocabulary, load_pack
from dripstone.sinks import Clock, system_clock

# Erasure empties these, so they must not be somebody else's.
_DISPOSABLE_FOLDERS = ("cache", "torn")


class Runtime(Recording, Queries, Teaching, Vocabulary, Recognizing, Courses, Evaluating, History):
    """Threads may share one, and many processes may open the same store."""

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        config: RuntimeConfig | None = None,
        *,
        clock: Clock = system_clock,
        create: bool = True,
        packs: Iterable[str | os.PathLike[str]] = (),
    ) -> Self:
        """Without a `config` a store keeps its settings. A new store gets `packs` beside the default ones."""
        root = Path(path).expanduser().absolute()
        runtime = cls(Store(open_log(root)), root, clock)
        extra = [load_pack(source)[0] for source in packs]
        exists = FileLog.exists(root)
        if not exists and not create:
            raise StoreError(f"there is no store at {path}; `dripstone init` creates one, and --store names another")
        if not (root / "log").is_dir() and (root.is_file() or any((root / n).exists() for n in _DISPOSABLE_FOLDERS)):
            raise StoreError(f"{path} is not a store, and is in use for something else: choose a new folder")
        try:
            if not exists or (create and not runtime._store.log.refresh()):
                runtime._create(config, extra)
            if config is not None:
                runtime.configure(config)
        except BaseException:
            runtime._store.log.close()
            raise
        return runtime

    @classmethod
    def in_memory(cls, config: RuntimeConfig | None = None, *, clock: Clock = system_clock) -> Self:
        """For tests: it behaves as a store on disk does, and leaves nothing behind."""
        runtime = cls(Store(MemoryLog()), None, clock)
        runtime._create(config, [])
        return runtime

    def as_of(self, seq: int) -> Self:
        """The store as it was after this event, for queries only. What has been erased stays erased."""
        check_count("seq", seq)
        if not 0 < seq <= self.seq:
            raise InputError(f"there is no event {seq}: the log has 1 to {self.seq}")
        log = open_log(self.path) if self.path else self._store.log
        return type(self)(Store(log, seq), self.path, self._clock)

    def configure(self, config: RuntimeConfig) -> None:
        """Change the settings. They reach each scope at its next user turn."""
        if self.config != (config := _checked(config)):
            with self._writing() as store:
                store.add(SettingsChanged(store.position + 1, self._now(), config))

    def close(self) -> None:
        """Save caches and let go of the store. Turns are safe without it."""
        with self._turnstile:
            if self._closed:
                return
            self._closed = True
            if self.path is not None:
                try:
                    with suppress(DripstoneError):  # a cache is never worth failing for
                        self._store.save_caches()
                finally:
                    self._store.log.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _create(self, config: RuntimeConfig | None, extra: list[Pack]) -> None:
        settings = _checked(config or RuntimeConfig())
        with self._writing() as store:
            if store.position:
                return  # another process got there first
            at, put = self._now(), store.log.put_object
            store.add(StoreCreated(1, at, FORMAT_VERSION, RULES_VERSION))
            store.add(SettingsChanged(2, at, settings))
            for pack in {pack.name: pack for pack in (*map(shipped.pack, shipped.DEFAULT_PACKS), *extra)}.values():
                store.add(PackInstalled(store.position + 1, at, pack.name, pack.kind, put(msgspec.json.encode(pack))))
            store.add(CorpusSeeded(store.position + 1, at, shipped.starter_corpus()))
            for split in SPLITS:
                store.add(SplitStored(store.position + 1, at, split, put(msgspec.json.encode(shipped.split(split)))))


def _checked(config: RuntimeConfig) -> RuntimeConfig:
    try:
        return msgspec.convert(msgspec.to_builtins(config), RuntimeConfig)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"settings: {error}") from None
