"""Checked messages between the two passes of an import, so that a file is parsed once and cannot change."""

from collections import Counter
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

import msgspec

from dripstone.events.schema.messages import Message
from dripstone.handlers.reading.drafts import Draft
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.services.memory.readers import Readers, can_start

IN_MEMORY = 64 * 2**20  # bytes; past this it goes to a file that has no name
WORTH_OTHER_PROCESSES = 2**20  # bytes, or about 7,000 turns of chat
READ_AHEAD = 64  # batches


class Spool:
    """Once it has grown large, `jobs` other processes read its text ahead, under `lexicon`."""

    def __init__(self, lexicon: Lexicon, jobs: int) -> None:
        self.lexicon = lexicon
        self.scopes: Counter[str] = Counter()  # how many messages each has
        self._jobs = jobs if can_start() else 1
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._ends = [0]
        self._readers: Readers | None = None
        self._given = 0

    def add(self, messages: list[Message]) -> None:
        self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(msgspec.msgpack.encode(messages)))
        self.scopes.update(message.scope for message in messages)
        if self._readers is None and self._jobs > 1 and self._ends[-1] >= WORTH_OTHER_PROCESSES:
            self._readers = Readers(self._jobs, self.lexicon)
        self._read_ahead(0)

    def batches(self) -> Iterator[tuple[list[Message], list[Draft] | None]]:
        """Each batch, with its readings if another process has made them."""
        decode = msgspec.msgpack.Decoder(list[Message]).decode
        for number in range(len(self._ends) - 1):
            self._read_ahead(number)
            readings = self._readers.take() if self._readers else None
            if readings is None:
                self._stop_readers()
            yield decode(self._batch(number)), readings

    def close(self) -> None:
        self._stop_readers()
        self._file.close()

    def _stop_readers(self) -> None:
        if self._readers:
            self._readers.close()
            self._readers = None

    def _read_ahead(self, start: int) -> None:
        while self._readers and self._given < min(start + READ_AHEAD, len(self._ends) - 1):
            self._readers.give(self._batch(self._given))
            self._given += 1

    def _batch(self, number: int) -> bytes:
        self._file.seek(self._ends[number])
        return self._file.read(self._ends[number + 1] - self._ends[number])
