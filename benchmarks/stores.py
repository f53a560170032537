"""Stores of generated traffic, and timing the `dripstone` command on them."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import traffic

DRIPSTONE = str(Path(sys.executable).with_name("dripstone"))
TURNS_PER_SMALL_SCOPE = 100

# A child's peak includes its parent's size when it was started, so a small process stands between.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))"""


@dataclass
class Sample:
    path: Path
    turns: int
    scopes: int
    ingest_seconds: float = 0

    @property
    def label(self) -> str:
        return f"{self.turns:,} turns in {self.scopes:,} scope{'s' * (self.scopes > 1)}"

    def command(self, *arguments: object) -> list[str]:
        return [DRIPSTONE, "--store", str(self.path), *map(str, arguments)]

    def run(self, *arguments: object) -> str:
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, check=True).stdout

    def rows(self, *arguments: object) -> list[dict[str, str]]:
        return [json.loads(line) for line in self.run(*arguments, "--json").splitlines()]

    def seconds(self, *arguments: object, rounds: int = 1) -> float:
        return median_seconds(lambda: self.run(*arguments), rounds)

    def seconds_and_peak(self, *arguments: object) -> tuple[float, int]:
        start = time.perf_counter()
        peak = subprocess.check_output([sys.executable, "-c", _PEAK, *self.command(*arguments)])
        return time.perf_counter() - start, int(peak)


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def build(folder: Path, turns: int, *, one_scope: bool = False) -> Sample:
    scopes = 1 if one_scope else max(1, turns // TURNS_PER_SMALL_SCOPE)
    sample, transcript = Sample(folder / f"{turns}-{scopes}", turns, scopes), folder / "turns.jsonl"
    with transcript.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(turn) + "\n" for turn in traffic.turns(turns, scopes))
    sample.run("init", "--promotion")
    sample.ingest_seconds = sample.seconds("ingest", transcript) if turns else 0
    transcript.unlink()
    return sample
