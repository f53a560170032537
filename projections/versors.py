"""A scope's versors, and the exact top k among them.

On the live blades <A ~B>_0 is the plain dot product. A float32 pass, whose error has a known bound, rules out
most rows. The rest are scored in float64, where sums of products on the grid are exact in any order, so the result
does not depend on the BLAS kernel or the number of threads.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from dripstone.handlers.algebra import LIVE_BLADES, Versor

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WIDTH = len(LIVE_BLADES)
# Eight float32 products and sums of components within [-1, 1] err by less than this, per unit of the query's size.
_ROUGH_ERROR = 2**-20
# The first block is small, to set a bar cheaply. Later ones grow until their scores just fit a core's cache.
_FIRST_BLOCK = 2**11
_LARGEST_BLOCK = 2**17


class VersorTable:
    """Rows count from 0 in the order of appending. A row's level (0 to 3) is the rank of its entry's status."""

    __slots__ = ("_columns", "_levels", "_pending")

    def __init__(self) -> None:
        self._levels = bytearray()
        self._pending = array("f")  # rows wait here until a query, so that writing needs no numpy
        self._columns: NDArray[np.float32] | None = None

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

    def top_k(
        self, query: Versor, k: int, min_level: int = 0, rows: Sequence[int] | None = None
    ) -> list[tuple[int, float]]:
        """The best (row, score) pairs among rows of at least `min_level`, and only among `rows` if given.

        Ties go to the lower row.
        """
        if k <= 0 or not self._levels:
            return []
        import numpy as np

        exact_query = np.array(query, np.float64)
        rough_query = exact_query.astype(np.float32)
        margin = _ROUGH_ERROR * sum(map(abs, query))
        best_rows, best_scores = np.empty(0, np.intp), np.empty(0)
        bar = -np.inf  # the score to beat; blocks come in order of rows, so an equal score loses
        for block_rows, block, levels in self._blocks(rows):
            hopeful = rough_query @ block >= np.float32(bar - margin)
            if min_level:
                hopeful &= levels >= min_level
            found = hopeful.nonzero()[0]
            if not len(found):
                continue
            # Where most of a block ties, scoring all of it is cheaper than picking rows out.
            crowded = 4 * len(found) > len(hopeful)
            scores = (exact_query @ block)[found] if crowded else exact_query @ block[:, found]
            kept = (scores > bar).nonzero()[0]
            kept = kept[best_positions(scores[kept], k)]
            found = found[kept] + block_rows if isinstance(block_rows, int) else block_rows[found[kept]]
            best_rows, best_scores = np.concatenate((best_rows, found)), np.concatenate((best_scores, scores[kept]))
            order = best_positions(best_scores, k)
            best_rows, best_scores = best_rows[order], best_scores[order]
            if len(order) == k:
                bar = best_scores[-1]
        return list(zip(best_rows.tolist(), (best_scores + 0.0).tolist(), strict=True))  # adding 0 clears a -0.0

    def _blocks(
        self, rows: Sequence[int] | None
    ) -> Iterator[tuple["int | NDArray[np.intp]", "NDArray[np.float32]", "NDArray[np.uint8]"]]:
        """Each block's rows (or just the first, if they are consecutive), components and levels."""
        import numpy as np

        columns = self._settled()
        levels = np.frombuffer(bytes(self._levels), np.uint8)  # a view would stop the levels from growing
        chosen = None
        if rows is not None:
            chosen = np.sort(np.asarray(rows, np.intp), kind="stable")
            chosen = chosen[np.diff(chosen, prepend=-1) > 0]
        start, size = 0, _FIRST_BLOCK
        while start < len(levels if chosen is None else chosen):
            part = slice(start, start + size)
            if chosen is None:
                yield start, columns[:, : len(levels)][:, part], levels[part]
            else:
                yield chosen[part], columns.take(chosen[part], axis=1), levels[chosen[part]]
            start, size = start + size, min(8 * size, _LARGEST_BLOCK)

    def _settled(self) -> "NDArray[np.float32]":
        """One array row for each component, which is the layout that BLAS reads fastest, with room to grow."""
        import numpy as np

        settled = len(self) - len(self._pending) // _WIDTH
        if self._columns is None or self._columns.shape[1] < len(self):
            grown = np.empty((_WIDTH, len(self) + len(self) // 2), np.float32)
            if self._columns is not None:
                grown[:, :settled] = self._columns[:, :settled]
            self._columns = grown
        if self._pending:
            self._columns[:, settled : len(self)] = np.frombuffer(self._pending, np.float32).reshape(-1, _WIDTH).T
            self._pending = array("f")
        return self._columns


def best_positions(scores: "NDArray[np.floating]", k: int) -> "NDArray[np.intp]":
    """Where the k highest scores are, the highest first. Ties go to the lower position."""
    import numpy as np

    if len(scores) <= max(k, 256):
        return (-scores).argsort(kind="stable")[:k]
    last = np.partition(scores, -k)[-k]
    above = (scores > last).nonzero()[0]
    tied = (scores == last).nonzero()[0][: k - len(above)]
    return np.concatenate((above[(-scores[above]).argsort(kind="stable")], tied))
