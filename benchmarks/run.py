"""Dripstone and each peer in one run, as Markdown tables. A million turns take 15 minutes and 3 GB of disk."""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import calls
import folding
import log
import recall
import scale
import search
import servers
import stores
import traffic

SMALL = 1_000


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1e3:.2f} ms"


def verdict(ratio: float, target: float, *, at_most: bool = False) -> tuple[str, str]:
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:.2f}x", f"{'at most ' * at_most}{target:g}x, {'met' if met else '**missed**'}"


def faster(work: str, rates: dict[str, float], peer: str, target: float, also: str = "") -> None:
    against = ", ".join(f"{name} {rates[name] / 1e3:,.1f}k/s" for name in (peer, also) if name)
    row(work, f"{rates['dripstone'] / 1e3:,.1f}k/s", against, *verdict(rates["dripstone"] / rates[peer], target))


def no_slower(work: str, ours: float, against: str, theirs: float, target: float) -> None:
    row(work, duration(ours), f"{against} {duration(theirs)}", *verdict(ours / theirs, target, at_most=True))


def peers(folder: Path, turns: int, chat: Path | None) -> None:
    heading("Work", "Dripstone", "Against", "Ratio", "Target")
    if chat is None:
        chat = folder / "chat.jsonl"
        chat.write_text("".join(json.dumps(turn) + "\n" for turn in traffic.turns(turns // 25)), encoding="utf-8")
    faster(f"Import of {chat.name}", folding.ingest_rates(chat), "bm25s", 0.33)
    faster("Log: batched durable append", log.batched_append(turns // 10), "eventsourcing", 1.3, "sqlite3")
    faster("Log: single durable append", log.single_append(), "eventsourcing", 1.3, "bare file")
    faster("Log: verified, typed read", log.typed_read(turns // 10), "eventsourcing", 2, "sqlite3")
    faster("Full replay", folding.replay_rates(stores.build(folder, turns // 10)), "eventsourcing", 1)
    for subjects, one_subject in (("varied subjects", False), ("one subject", True)):
        entries = recall.entries(turns, one_subject=one_subject)
        for statuses, level in (("", 0), (", `min_status`", 3)):
            times = recall.query_seconds(entries, level)
            against = f"FAISS {duration(times['faiss'])}; on 8 components {duration(times['faiss, 8 components'])}"
            work = f"Recall among {turns:,}, {subjects}{statuses}"
            row(work, duration(times["dripstone"]), against, *verdict(times["faiss"] / times["dripstone"], 4))
    for count in (SMALL, turns // 10):
        times = search.query_seconds(count)
        no_slower(f"Search in {count:,} turns", times["dripstone"], "bm25s", times["bm25s"], 2)


def growth(folder: Path, turns: int) -> Iterator[tuple[stores.Sample, float]]:
    """Prints a row for each store, and yields the largest two with their replay times."""
    heading("Store", "Import", "Replay", "Peak memory in replay", "Log")
    for one_scope in (False, True):
        for count in (turns // 10, turns):
            sample = stores.build(folder, count, one_scope=one_scope)
            seconds, peak = sample.seconds_and_peak("replay")
            size = sum(segment.stat().st_size for segment in (sample.path / "log").iterdir())
            row(
                sample.label,
                duration(sample.ingest_seconds),
                duration(seconds),
                f"{peak / 1e6:.0f} MB",
                f"{size / 1e6:.0f} MB",
            )
        yield sample, seconds


def flat_cost(folder: Path, large: list[tuple[stores.Sample, float]], small: list[stores.Sample]) -> None:
    heading("Work", "Dripstone", "Against", "Ratio", "Target")
    empty = stores.build(folder, 0)
    numpy, cold_empty, cold_large = scale.cold_chat_seconds([empty, large[0][0]])
    no_slower("Cold `chat`, empty store", cold_empty, "`import numpy`", numpy, 3)
    no_slower(f"Cold `chat`, {large[0][0].label}", cold_large, "empty store", cold_empty, 2)
    for (sample, replay_seconds), little in zip(large, small, strict=True):
        no_slower(f"`audit`, {sample.label}", scale.audit_seconds(sample), "replay", replay_seconds, 0.1)
        seconds, summary = scale.gate_seconds(sample)
        no_slower(f"`teach` and its gate ({summary.partition(' from')[0]})", seconds, "replay", replay_seconds, 0.1)
        (median, p99, first), (small_median, small_p99, _) = scale.chat_seconds([sample, little])
        no_slower("Durable turn, median", median, little.label, small_median, 1.5)
        no_slower("Durable turn, p99", p99, little.label, small_p99, 1.5)
        row("First turn in a scope that is not loaded", duration(first), "", "", "")
    delay, idle = scale.follower(large[0][0])
    row("`tail --follow`, median delay", duration(delay), "", "", f"5 ms, {'met' if delay < 0.005 else '**missed**'}")
    if idle is not None:
        row("`tail --follow`, idle CPU", f"{idle:.1%}", "", "", f"1%, {'met' if idle < 0.01 else '**missed**'}")


def everything_else(samples: list[stores.Sample]) -> None:
    for title, measure in (
        ("Python call", calls.call_seconds),
        ("MCP tool", servers.tool_seconds),
        ("Console page", servers.page_seconds),
        ("Command", calls.command_seconds),
    ):
        heading(title, *(sample.label for sample in samples))
        columns = [measure(sample) for sample in samples]
        for name in columns[0]:
            row(f"`{name}`", *(duration(column[name]) for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=1_000_000, help="in the largest stores; 100000 at the least")
    parser.add_argument("--chat", type=Path, help="real chat as native JSONL, for the import row")
    parser.add_argument("--only", choices=["peers", "scale"])
    options = parser.parse_args()
    if options.only != "scale":
        with tempfile.TemporaryDirectory() as name:
            peers(Path(name), options.turns, options.chat)
    if options.only != "peers":
        with tempfile.TemporaryDirectory() as name:
            large = list(growth(Path(name), options.turns))
            small = [stores.build(Path(name), SMALL, one_scope=one_scope) for one_scope in (False, True)]
            flat_cost(Path(name), large, small)
            everything_else([small[0], *(sample for sample, _ in large)])


if __name__ == "__main__":
    main()
