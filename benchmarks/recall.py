"""Exact recall beside FAISS `IndexFlatIP`, which is given the 8 components that can be other than zero.

All search the same versors for the top ten, one query at a time, with the same number of threads. For a status
filter FAISS gets a bitmap that is built beforehand and not timed. The scores that they return are compared.
Run `python benchmarks/recall.py` for a table, or call `entries` and `query_seconds`.
"""

import argparse
import random
from collections.abc import Callable, Sequence

import faiss
import numpy as np
import traffic
from threadpoolctl import threadpool_limits
from timing import seconds_per_query

from dripstone.handlers.rules.algebra import LIVE_BLADES, Versor, claim_versor, query_versor
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.recall.versors import VersorTable

TOP_K = 10
QUERIES = 30
LEVEL_SHARES = (5, 5, 40, 50)
CONNECTIVES = ("is", "need", "use", "like", "caused_by", "lives_in", "have")
Entries = tuple[list[Versor], list[int], list[Versor]]


def entries(count: int = 1_000_000, *, one_subject: bool = False) -> Entries:
    """Versors, their levels and queries. Terms follow Zipf's law, so common subjects have thousands of entries."""
    rng, lexicon = random.Random(1), Lexicon()
    term = traffic.zipf(rng, traffic.coined_words())
    subject = (lambda: "server") if one_subject else term
    versors = [
        claim_versor(subject(), rng.choice(CONNECTIVES), term(), rng.random() < 0.1, None, lexicon)
        for _ in range(count)
    ]
    levels = rng.choices(range(len(LEVEL_SHARES)), LEVEL_SHARES, k=count)
    return versors, levels, [query_versor([subject()], lexicon) for _ in range(QUERIES)]


def _faiss(versors: Sequence[Versor], allowed: np.ndarray) -> Callable[[Versor], Sequence[float]]:
    index = faiss.IndexFlatIP(len(LIVE_BLADES))
    index.add(np.array(versors, np.float32))
    selector = faiss.IDSelectorBitmap(np.packbits(allowed, bitorder="little"))
    parameters = None if allowed.all() else faiss.SearchParameters(sel=selector)
    return lambda query: index.search(np.array([query], np.float32), TOP_K, params=parameters)[0][0]


def query_seconds(sample: Entries, min_level: int = 0, threads: int = 1, rounds: int = 3) -> dict[str, float]:
    versors, levels, queries = sample
    table = VersorTable()
    table.extend(versors, levels)
    allowed = np.array(levels) >= min_level
    contenders = {
        "dripstone": lambda query: [score for _, score in table.top_k(query, TOP_K, min_level)],
        "faiss": _faiss(versors, allowed),
    }
    for query in queries:
        ours, *theirs = (answer(query) for answer in contenders.values())
        if not np.allclose(theirs, ours, rtol=0, atol=1e-6):
            raise SystemExit("FAISS and Dripstone found different scores")
    with threadpool_limits(threads):
        return seconds_per_query(contenders, queries, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    for subjects, one_subject in (("varied subjects", False), ("one subject", True)):
        sample = entries(options.entries, one_subject=one_subject)
        for statuses, min_level in (("any status", 0), ("top status", 3)):
            seconds = query_seconds(sample, min_level, options.threads)
            times = (f"{name} {1e3 * each:.2f} ms " for name, each in seconds.items())
            print(f"{subjects}, {statuses}:", *times, f"{seconds['faiss'] / seconds['dripstone']:.1f}x as fast")


if __name__ == "__main__":
    main()
