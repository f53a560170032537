"""Places to send discovery candidates as they are raised."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


class DiscoveryCandidateSink(Protocol):
    def emit(self, line: str) -> None:
        """Take one candidate, as JSON without a line break."""


class DiscoveryBufferSink:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def emit(self, line: str) -> None:
        self.lines.append(line)


class DiscoveryMonthlyFileSink:
    """Appends to `<root>/<YYYY>/<YYYY-MM>.jsonl`."""

    def __init__(self, root: str | os.PathLike[str], clock: Clock = system_clock) -> None:
        self._root = Path(root)
        self._clock = clock

    def emit(self, line: str) -> None:
        now = self._clock()
        path = self._root / f"{now:%Y}" / f"{now:%Y-%m}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab", opener=private_opener) as file:
            file.write(line.encode() + b"\n")


def private_opener(path: str, flags: int) -> int:
    """For `open`: a new file is its owner's alone."""
    return os.open(path, flags, 0o600)
