"""Costs that must not outgrow the store. Each function takes a size, and is called again with ten times that."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from stores import Sample, median_seconds

from dripstone import Runtime

ROUNDS = 5

_SERVER = """
import os, resource, sys
from dripstone import Runtime
memory = Runtime.open(sys.argv[1])
for number in range(int(sys.argv[2])):
    memory.chat("I live in Oslo. What is my name?", scope=f"visitor-{number}")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024), flush=True)
os._exit(0)  # as a kill would, it saves nothing
"""


def _imported(path: Path, turns: Iterable[dict[str, str]], scopes: int) -> Sample:
    transcript, lines = path.with_suffix(".jsonl"), [json.dumps(turn) + "\n" for turn in turns]
    transcript.write_text("".join(lines), encoding="utf-8")
    sample = Sample(path, len(lines), scopes)
    sample.run("ingest", transcript)
    return sample


def differing_values(people: int) -> float:
    """Seconds to record one value from each person, and then another from each that replaces it."""
    with Runtime.in_memory() as memory:
        start = time.perf_counter()
        for number in range(2 * people):
            memory.observe(f"The timeout is {number + 2} seconds.", scope="s", speaker=f"p{number % people}")
        seconds = time.perf_counter() - start
        if len(memory.entries(scope="s", status="contested")) != people:
            raise SystemExit("the values do not conflict, so this measures nothing")
    return seconds


def many_scopes(folder: Path, scopes: int) -> Sample:
    texts = "I live in Oslo.", "Why is my parcel late?"
    turns = ({"scope": f"scope-{number}", "text": text} for number in range(scopes) for text in texts)
    return _imported(folder / f"scopes-{scopes}", turns, scopes)


def cold_status(sample: Sample) -> float:
    return sample.seconds("status", rounds=ROUNDS)


def erase_a_small_scope(sample: Sample) -> float:
    """From a cold start. Each scope's turns lie together in the log, as a ticket's do."""
    scopes = iter(range(0, sample.scopes, sample.scopes // ROUNDS))
    return median_seconds(lambda: sample.run("erase", "--scope", f"scope-{next(scopes)}", "--yes"), ROUNDS)


def server(folder: Path, scopes: int) -> tuple[int, float]:
    """Peak bytes of a process that serves this many scopes, and the seconds of the first command after its kill."""
    sample = Sample(folder / f"served-{scopes}", scopes, scopes)
    # A child's peak includes its parent's size when it was started, so a small process stands between.
    between = "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"
    peak = subprocess.check_output(
        [sys.executable, "-c", between, sys.executable, "-c", _SERVER, sample.path, str(scopes)]
    )
    seconds = sample.seconds("chat", "Where do I live?", "--scope", "visitor-1")
    shutil.rmtree(sample.path)
    return int(peak), seconds
