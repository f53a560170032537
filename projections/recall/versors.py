"""A scope's versors, and the exact top k among them.

On the live blades <A ~B>_0 is the plain dot product. A float32 pass, whose error has a known bound, rules out
most rows. The rest are scored in float64, where sums of products on the grid are exact in any order, so the result
does not depend on the BLAS kernel or the number of threads.

The first pass is as fast as memory can be read. So the table also keeps each versor's subject half, and a query
that puts almost all its weight there reads four numbers a row instead of eight.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from dripstone.handlers.rules.algebra import LIVE_BLADES, Versor, halves

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WIDTH = len(LIVE_BLADES)
_NEGLIGIBLE = 2**-10
# With components within [-1, 1], the first pass errs by less than this for each unit of the query's size.
_ROUGH_ERROR = 2**-19
# The first block is small, to set a bar cheaply. Later ones grow, to spread the cost of each call.
_FIRST_BLOCK = 2**11
_LARGEST_BLOCK = 2**17
_EXACT_BATCH = 2**13  # rows whose float64 copies fit a core's cache


class VersorTable:
    """Rows count from 0 in the order of appending. A row's level (0 to 3) is the rank of its entry's status."""

    __slots__ = ("_levels", "_pending", "_settled")

    def __init__(self) -> None:
        self._levels = bytearray()
        self._pending = array("f")  # rows wait here until a query, so that writing needs no numpy
        self._settled: tuple[NDArray[np.float32], NDArray[np.float32]] | None = None

    def __len__(self) -> int:
        return len(self._levels)

    def append(self, versor: Versor, level: int) -> None:
        self._levels.append(level)
        self._pending.extend(versor)

    def extend(self, versors: Iterable[Versor], levels: Iterable[int]) -> None:
        new_components, new_levels = array("f", chain.from_iterable(versors)), bytes(levels)
        if len(new_components) != _WIDTH * len(new_levels):
            raise ValueError("each versor needs eight components and one level")
        self._pending += new_components
        self._levels += new_levels

    def set_level(self, row: int, level: int) -> None:
        self._levels[row] = level

    def rows(self) -> list[Versor]:
        settled = self._settled[0][: len(self) - len(self._pending) // _WIDTH].ravel().tolist() if self._settled else []
        components = [*settled, *self._pending]
        return [tuple(components[at : at + _WIDTH]) for at in range(0, len(components), _WIDTH)]

    def top_k(
        self, query: Versor, k: int, min_level: int = 0, rows: Sequence[int] | None = None
    ) -> list[tuple[int, float]]:
        """The best (row, score) pairs among rows of at least `min_level`, and only among `rows` if given.

        Ties go to the lower row.
        """
        if k <= 0 or not self._levels:
            return []
        import numpy as np

        live, subjects = self._settle()
        levels = np.frombuffer(bytes(self._levels), np.uint8) if min_level else None  # a view would stop their growth
        subject, rest = halves(query)
        size, rest_size = sum(map(abs, query)), sum(map(abs, rest))
        if rest_size < _NEGLIGIBLE * size:
            rough, rough_query, margin = subjects, np.array(subject, np.float32) / 2, _ROUGH_ERROR * size + rest_size
        else:
            rough, rough_query, margin = live, np.array(query, np.float32), _ROUGH_ERROR * size
        exact_query = np.array(query, np.float64)

        best_rows, best_scores = np.empty(0, np.intp), np.empty(0)
        bar = -np.inf  # the score to beat; blocks come in order of rows, so an equal score loses
        for block in _blocks(len(self), rows):
            hopeful = rough[block] @ rough_query >= np.float32(bar - margin)
            if levels is not None:
                hopeful &= levels[block] >= min_level
            found = hopeful.nonzero()[0]
            found = found + block.start if isinstance(block, slice) else block[found]
            for first in range(0, len(found), _EXACT_BATCH):
                batch = found[first : first + _EXACT_BATCH]
                span = live[batch[0] : batch[-1] + 1]  # masses of ties leave no gaps, and need no picking out
                scores = (span if len(span) == len(batch) else live.take(batch, axis=0)).astype(float) @ exact_query
                better = (scores > bar).nonzero()[0]
                if len(better):
                    best_rows = np.concatenate((best_rows, batch[better]))
                    best_scores = np.concatenate((best_scores, scores[better]))
                    order = best_positions(best_scores, k)
                    best_rows, best_scores = best_rows[order], best_scores[order]
                    bar = best_scores[-1] if len(order) == k else bar
        return list(zip(best_rows.tolist(), (best_scores + 0.0).tolist(), strict=True))  # adding 0 clears a -0.0

    def _settle(self) -> tuple["NDArray[np.float32]", "NDArray[np.float32]"]:
        """The live components, row by row for picking out, and the subject halves, column by column for scanning."""
        import numpy as np

        first = len(self) - len(self._pending) // _WIDTH
        if self._settled is None or len(self._settled[0]) < len(self):
            room = len(self) + len(self) // 2
            grown = np.empty((room, _WIDTH), np.float32), np.empty((room, 4), np.float32, order="F")
            for new, old in zip(grown, self._settled or (), strict=False):
                new[:first] = old[:first]
            self._settled = grown
        live, subjects = self._settled
        if self._pending:
            added = live[first : len(self)]
            added[:] = np.frombuffer(self._pending, np.float32).reshape(-1, _WIDTH)
            subjects.T[:, first : len(self)] = halves(tuple(added.T))[0]
            self._pending = array("f")
        return live, subjects


def _blocks(count: int, rows: Sequence[int] | None) -> Iterator["slice | NDArray[np.intp]"]:
    """All rows, or the distinct ones of `rows`, in ascending order."""
    import numpy as np

    chosen = None
    if rows is not None:
        chosen = np.sort(np.asarray(rows, np.intp), kind="stable")
        if len(chosen) and not 0 <= chosen[0] <= chosen[-1] < count:
            raise IndexError("no such row")
        chosen = chosen[np.diff(chosen, prepend=-1) > 0]
        count = len(chosen)
    start, size = 0, _FIRST_BLOCK
    while start < count:
        part = slice(start, min(count, start + size))
        yield part if chosen is None else chosen[part]
        start, size = part.stop, min(8 * size, _LARGEST_BLOCK)


def best_positions(scores: "NDArray[np.floating]", k: int) -> "NDArray[np.intp]":
    """Where the k highest scores are, the highest first. Ties go to the lower position."""
    import numpy as np

    if len(scores) <= max(k, 256):
        return (-scores).argsort(kind="stable")[:k]
    last = np.partition(scores, -k)[-k]
    above = (scores > last).nonzero()[0]
    tied = (scores == last).nonzero()[0][: k - len(above)]
    return np.concatenate((above[(-scores[above]).argsort(kind="stable")], tied))
