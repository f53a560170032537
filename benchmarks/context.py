"""The time of `context` beside a `search`, and its time and accuracy beside all-MiniLM-L6-v2.

`python benchmarks/context.py [--turns N] [--labelled DIR]` prints both. DIR holds `turns.jsonl` (native turns with
ids) and `questions.jsonl` (`scope`, `text`, and `evidence`, the ids of the turns that answer it).
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import stores

from dripstone import Runtime

SCOPE = "scope-0"
QUESTIONS = 300
BUDGET = 4_000


def beside_search(sample: stores.Sample) -> dict[str, float]:
    """Mean seconds, for the scope's most talkative user. No question is asked twice, and loading is not timed."""
    with Runtime.open(sample.path) as memory:
        turns = [turn for turn in memory.turns(scope=SCOPE, limit=20_000) if turn.role == "user"]
        speaker = Counter(turn.speaker for turn in turns).most_common(1)[0][0]
        asked = sorted({turn.text for turn in turns if "?" in turn.text})
        calls = {
            "context": lambda text: memory.context(text, scope=SCOPE, speaker=speaker, budget=BUDGET),
            "search": lambda text: memory.search(text, scope=SCOPE),
        }
        times: dict[str, list[float]] = {name: [] for name in calls}
        for call in calls.values():
            call("Is the server loaded?")
        chance = random.Random(1)
        for text in chance.sample(asked, min(QUESTIONS, len(asked))):
            for name, call in chance.sample(list(calls.items()), 2):  # whichever goes first warms the other
                start = time.perf_counter()
                call(text)
                times[name].append(time.perf_counter() - start)
    return {name: statistics.mean(each) for name, each in times.items()}


def beside_minilm(labelled: Path) -> dict[str, tuple[float, float]]:
    """Mean seconds for a question, and the share of its evidence in the block. Turns are indexed beforehand.

    MiniLM encodes the question, and fills the same budget with the nearest turns, each with its date and speaker.
    """
    from minilm import MiniLM

    turns, questions = (
        [json.loads(line) for line in (labelled / name).read_bytes().splitlines()]
        for name in ("turns.jsonl", "questions.jsonl")
    )
    texts, lines, model = {(turn["scope"], turn["id"]): turn["text"] for turn in turns}, defaultdict(list), MiniLM()
    for turn in turns:
        lines[turn["scope"]].append(f"{turn.get('at', '')[:10]} {turn.get('speaker', 'user')}: {turn['text']}\n")
    vectors = {scope: model.encode(each) for scope, each in lines.items()}

    def nearest(text: str, scope: str) -> list[str]:
        block, room = [], BUDGET
        for at in np.argsort(-(vectors[scope] @ model.encode([text])[0]))[:100]:
            if len(line := lines[scope][at]) <= room:
                block.append(line)
                room -= len(line)
        return block

    with tempfile.TemporaryDirectory() as folder, Runtime.open(folder) as memory:
        memory.ingest(labelled / "turns.jsonl")

        def context(text: str, scope: str) -> list[str]:
            return [citation.text for citation in memory.context(text, scope=scope, budget=BUDGET).citations]

        results = {}
        for name, block_for in {"dripstone": context, "MiniLM": nearest}.items():
            for scope in lines:
                block_for("Is it loaded?", scope)
            start = time.perf_counter()
            blocks = [block_for(question["text"], question["scope"]) for question in questions]
            seconds = (time.perf_counter() - start) / len(questions)
            shares = (
                statistics.mean(texts[question["scope"], each] in "\n".join(block) for each in question["evidence"])
                for question, block in zip(questions, blocks, strict=True)
            )
            results[name] = seconds, statistics.mean(shares)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument("--labelled", type=Path, metavar="DIR")
    options = parser.parse_args()
    for count in (1_000, options.turns):
        with tempfile.TemporaryDirectory() as folder:
            seconds = beside_search(stores.build(Path(folder), count, one_scope=True))
        times = (f"{name} {1e6 * each:,.0f} us " for name, each in seconds.items())
        print(f"at {count:,} turns:", *times, f"{seconds['context'] / seconds['search']:.2f}x its time")
    for name, (seconds, share) in beside_minilm(options.labelled).items() if options.labelled else ():
        print(f"{name}: {1e6 * seconds:,.0f} us a question, {share:.1%} of the evidence")


if __name__ == "__main__":
    main()
