"""An import in two passes: check every file to its end, and only then write."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import Message
from dripstone.importers.options import ImportOptions, Tally
from dripstone.projections.scope.turn_ids import text_check

BATCH = 1_000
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
        seen, check = self._seen.setdefault(message.scope, {}), text_check(message.text)
        if message.id not in seen:
            seen[message.id] = check
            return None
        if seen[message.id] != check:
            raise InputError("an earlier turn of this import has the same id and scope, and other text")
        return "repeated in the import"
