"""Times contenders on the same queries."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

Query = TypeVar("Query")


def seconds_per_query(
    contenders: Mapping[str, Callable[[Query], object]], queries: Sequence[Query], rounds: int
) -> dict[str, float]:
    """The median of the rounds' means. The contenders take turns, after one round that warms them and is not timed."""
    means: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, answer in contenders.items():
            start = time.perf_counter()
            for query in queries:
                answer(query)
            means[name].append((time.perf_counter() - start) / len(queries))
    return {name: statistics.median(times[1:]) for name, times in means.items()}
