"""Processes that read an import's text while the importing process checks and records it.

They are plain child processes. `multiprocessing` would run the host's script again in each, or fork its threads.
A reading depends only on the text and the lexicon, so the log is the same whoever made it.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from dripstone.diagnostics import report
from dripstone.events.schema.messages import Message
from dripstone.handlers.reading.drafts import Draft
from dripstone.handlers.reading.host_claims import read_message
from dripstone.handlers.rules.lexicon import Lexicon

MOST_USEFUL = 4  # more would wait for the one process that records
PIPE_SIZE = 2**20  # bytes: a whole batch, so that passing one takes a single call
# A child imports from where this process does, and not from the working folder.
CHILD = "import sys; sys.path[:] = sys.argv[1:]; from dripstone.services.memory.readers import serve; serve()"


def usual_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST_USEFUL)


def can_start() -> bool:
    """In a frozen program or an embedded interpreter, `sys.executable` is the host itself."""
    return not hasattr(sys, "frozen") and Path(sys.executable or "").name.lower().startswith("python")


class Readers:
    """Give it batches of messages in MessagePack, and take their readings in the same order."""

    def __init__(self, count: int, lexicon: Lexicon) -> None:
        self._lexicon = pickle.dumps(lexicon)
        self._children: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that talks to it
        self._threads = ThreadPoolExecutor(count, "dripstone-reader")
        # Not pickle: the log leaves out a field whose value is its very default, and a copy of that would be written.
        self._decode = msgspec.msgpack.Decoder(list[Draft]).decode
        self._due: deque[Future[bytes]] = deque()

    def give(self, batch: bytes) -> None:
        self._due.append(self._threads.submit(self._read, batch))

    def take(self) -> list[Draft] | None:
        """None if a child could not start or has died. The caller can then read the rest itself."""
        try:
            return self._decode(self._due.popleft().result())
        except (OSError, EOFError) as error:
            report("reader_failed", error=str(error))
            return None

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            child.kill()
            with suppress(OSError):
                child.communicate()

    def _read(self, batch: bytes) -> bytes:
        child = self._children.get(threading.get_ident()) or self._start()
        assert child.stdin and child.stdout
        _send(child.stdin, batch)
        return _receive(child.stdout)

    def _start(self) -> "subprocess.Popen[bytes]":
        child = subprocess.Popen(
            [sys.executable, "-c", CHILD, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=PIPE_SIZE,
        )
        self._children[threading.get_ident()] = child
        assert child.stdin
        _send(child.stdin, self._lexicon)
        return child


def serve() -> None:
    """A child's whole life. It ends with its input, and so when its parent does."""
    lexicon = pickle.loads(_receive(sys.stdin.buffer))
    decode = msgspec.msgpack.Decoder(list[Message]).decode
    gc.set_threshold(100_000)  # reading makes many objects and few cycles
    while True:
        readings = [read_message(message, lexicon) for message in decode(_receive(sys.stdin.buffer))]
        _send(sys.stdout.buffer, msgspec.msgpack.encode(readings))


def _send(pipe: IO[bytes], content: bytes) -> None:
    pipe.write(len(content).to_bytes(8) + content)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not size or len(content := pipe.read(size)) < size:
        raise EOFError("the other process has ended")
    return content
