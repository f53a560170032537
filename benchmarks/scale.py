"""What must not slow down as history grows: a turn, a cold start, an audit, the gate and a follower."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import traffic
from stores import Sample, median_seconds

from dripstone import Runtime

TURNS_TIMED = 2_000
SCOPES_VISITED = 10


def chat_seconds(samples: Sequence[Sample]) -> list[tuple[float, float, float]]:
    """For each store: median and p99 of a durable turn, and the median first turn in a scope that is not loaded.

    The stores take turns, with the same unseen texts, so that the disk's moods fall on all alike. They also take turns
    at going first, as the first to see a new word pays for looking it up.
    """
    said = (turn for turn in traffic.turns(10 * TURNS_TIMED, seed=2) if turn["role"] == "user")
    with ExitStack() as stack:
        memories = [stack.enter_context(Runtime.open(sample.path)) for sample in samples]
        scopes = [random.Random(1).sample(m.scopes(), min(SCOPES_VISITED, len(m.scopes()))) for m in memories]

        def timed(store: int, scope: str, text: str, speaker: str = "visitor") -> float:
            return median_seconds(lambda: memories[store].chat(text, scope=scope, speaker=speaker), 1)

        first = [[timed(n, scope, "Why does the zorblax fail?") for scope in each] for n, each in enumerate(scopes)]
        times: list[list[float]] = [[] for _ in samples]
        for number, turn in enumerate(islice(said, TURNS_TIMED)):
            for store, each in list(enumerate(scopes))[:: 1 if number % 2 else -1]:
                times[store].append(timed(store, each[number % len(each)], turn["text"], turn["speaker"]))
    return [
        (statistics.median(each), statistics.quantiles(each, n=100)[-1], statistics.median(cold))
        for each, cold in zip(times, first, strict=True)
    ]


def cold_chat_seconds(samples: Sequence[Sample], rounds: int = 9) -> list[float]:
    """Importing numpy, and then one unanswered question to each store, each in a new process and another scope."""
    times: list[list[float]] = [[] for _ in range(len(samples) + 1)]
    for number in range(rounds):
        times[0].append(median_seconds(lambda: subprocess.run([sys.executable, "-c", "import numpy"], check=True), 1))
        for each, sample in zip(times[1:], samples, strict=True):
            scope = f"scope-{number % sample.scopes}"
            each.append(sample.seconds("chat", "Why does the printer fail?", "--scope", scope))
    return [statistics.median(each) for each in times]


def audit_seconds(sample: Sample) -> float:
    (entry,) = sample.rows("vault", "--scope", "scope-0", "--status", "coherent", "--limit", 1)
    return sample.seconds("audit", entry["id"], rounds=3)


def gate_seconds(sample: Sample) -> tuple[float, str]:
    """Teaching the answer to the store's largest gap, so that the report on past traffic has the most to do."""
    (gap,) = sample.rows("gaps", "--limit", 1)
    start = time.perf_counter()
    (proposal,) = sample.rows("teach", "It has been mended.", "--gap", gap["id"])
    return time.perf_counter() - start, proposal["gate_summary"]


def follower(sample: Sample, events: int = 200, idle_seconds: int = 10) -> tuple[float, float | None]:
    """Median seconds from a write's return to the follower's line, and its share of a core when idle (Linux only)."""
    with Runtime.open(sample.path) as memory:
        command = sample.command("tail", "--follow", "--json", "--from", memory.seq)
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            delays = []
            for _ in range(events):
                time.sleep(0.02)
                seq = memory.observe("ok thanks", scope="scope-0").seq
                start = time.perf_counter()
                if json.loads(process.stdout.readline())["seq"] != seq:
                    raise SystemExit("the follower missed an event")
                delays.append(time.perf_counter() - start)
            idle = None
            if (stat := Path(f"/proc/{process.pid}/stat")).exists():
                before = _ticks(stat)
                time.sleep(idle_seconds)
                idle = (_ticks(stat) - before) / os.sysconf("SC_CLK_TCK") / idle_seconds
            process.terminate()
    return statistics.median(delays), idle


def _ticks(stat: Path) -> int:
    return sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13]))  # user and system time
