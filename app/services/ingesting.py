"""An import in two passes: check every file to its end, and only then write."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import Message
from dripstone.handlers.reading.host_claims import read_message
from dripstone.importers.options import ImportOptions, Tally
from dripstone.projections.store import SEARCH, Store
from dripstone.services.checks import checked_path
from dripstone.services.recording import ReadMessage, emit, record, recorded_as, was_erased
from dripstone.session import Session

ALREADY_RECORDED = "already recorded"
ERASED = "erased earlier"
BATCH = 1_000
WORTH_INDEXING_AHEAD = 50_000  # turns imported into one scope
SPOOL_IN_MEMORY = 64 * 2**20  # bytes; past this it goes to a file that has no name

# The stage, and how much of it is done out of how much.
IngestProgress = Callable[[str, float, float], None]


class Ingested(Struct):
    file: str
    format: str
    added: int = 0
    skipped: dict[str, int] = {}  # by reason
    scopes: int = 0
    own_scopes: int = 0  # conversations that got a scope of their own
    notes: list[str] = []


class Spool:
    """Checked messages, held compactly between the passes, so that a file is parsed once and cannot change."""

    def __init__(self) -> None:
        self.summaries: list[Ingested] = []
        self.scopes: Counter[str] = Counter()  # how many messages each has
        self._file = SpooledTemporaryFile(SPOOL_IN_MEMORY)  # noqa: SIM115
        self._batches: list[tuple[Ingested, int]] = []
        self._seen: dict[str, dict[str | None, int]] = {}

    def take(
        self,
        path: Path,
        options: ImportOptions,
        screen: Callable[[list[Message]], Iterable[str | None]],
        progress: IngestProgress,
    ) -> None:
        """`screen` gives, for each message, the reason to skip it, and raises `InputError` at a bad one."""
        from dripstone.importers.transcripts import read_transcript

        tally, summary, scopes = Tally(), Ingested(str(path), ""), set()
        rows = read_transcript(path, options, tally)
        while batch := list(islice(rows, BATCH)):
            kept = []
            reasons = iter(screen([message for _, message in batch]))
            for place, message in batch:
                try:
                    reason = next(reasons) or self._repeat(message)
                except InputError as error:
                    raise InputError(f"{path}, {place}: {error}") from None
                scopes.add(message.scope)
                if reason:
                    tally.skipped[reason] += 1
                else:
                    kept.append(message)
            if kept:
                self._batches.append((summary, self._file.write(msgspec.msgpack.encode(kept))))
                self.scopes.update(message.scope for message in kept)
            progress(f"Checking {path.name}", tally.fraction, 1)
        summary.format, summary.skipped, summary.notes = tally.format, Counter(tally.skipped), tally.notes
        summary.scopes, summary.own_scopes = len(scopes), tally.own_scopes
        self.summaries.append(summary)

    def batches(self) -> Iterator[tuple[Ingested, list[Message]]]:
        self._seen.clear()
        self._file.seek(0)
        decode = msgspec.msgpack.Decoder(list[Message]).decode
        return ((summary, decode(self._file.read(size))) for summary, size in self._batches)

    def close(self) -> None:
        self._file.close()

    def _repeat(self, message: Message) -> str | None:
        seen, check = self._seen.setdefault(message.scope, {}), hash(message.text)
        if message.id not in seen:
            seen[message.id] = check
            return None
        if seen[message.id] != check:
            raise InputError("an earlier turn of this import has the same id and scope, and other text")
        return "repeated in the import"


def ingest(
    session: Session, /, *paths: str | os.PathLike[str], progress: IngestProgress = lambda *_: None, **options: Any
) -> list[Ingested]:
    """Import transcripts. `options` are those of `ImportOptions`. Nothing is written unless every file is good."""
    with closing(Spool()) as spool:
        for path in paths:
            spool.take(checked_path(path), ImportOptions(**options), partial(_screen, session), progress)
        done, total = 0, spool.scopes.total()
        for summary, messages in spool.batches():
            _record_batch(session, messages, summary)
            done += len(messages)
            progress("Recording", done, total)
        _index_large_scopes(session, spool.scopes, progress)
        return spool.summaries


def _record_batch(session: Session, messages: list[Message], summary: Ingested) -> None:
    with session.reading() as store:
        lexicon = store.shared.now.lexicon
    batch = [ReadMessage(message, read_message(message, lexicon), lexicon) for message in messages]
    raised = []
    with session.writing() as tx:
        for read in batch:
            # Another process may have recorded or erased it since it was checked.
            if reason := _why_skip(tx.store, read.message):
                summary.skipped[reason] += 1
            else:
                raised += record(tx, read).candidates
                summary.added += 1
        tx.commit()
    emit(session, raised)


def _index_large_scopes(session: Session, added: Counter[str], progress: IngestProgress) -> None:
    """Build their search indexes now, since the first question in a large scope would otherwise wait for that."""
    for scope in [scope for scope, turns in added.items() if turns >= WORTH_INDEXING_AHEAD]:
        progress("Indexing for search", 0, 1)
        with session.reading() as store:
            if number := store.directory.numbers.get(scope):
                store.view(SEARCH, number)


def _screen(session: Session, messages: list[Message]) -> Iterator[str | None]:
    """An error is raised in its message's turn, so that the caller can name the row."""
    reasons: list[str | None] = []
    try:
        with session.reading() as store:
            for message in messages:
                if message.claims is not None:
                    read_message(message, store.shared.now.lexicon)
                reasons.append(_why_skip(store, message))
    except InputError:
        yield from reasons
        raise
    yield from reasons


def _why_skip(store: Store, message: Message) -> str | None:
    if found := recorded_as(store, message):
        event, said = found
        if said.text != message.text:
            raise InputError(f"the scope already has a turn with this id and other text (event {event.seq})")
        return ALREADY_RECORDED
    return ERASED if was_erased(store, message) else None
