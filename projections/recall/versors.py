"""A scope's versors, and the exact top k among them.

On the live blades <A ~B>_0 is the plain dot product. A float32 pass, whose error has a known bound, rules out
most rows. The rest are scored in float64, where sums of products on the grid are exact in any order, so the result
does not depend on the BLAS kernel or the number of threads.

A query for a term puts almost all its weight on the subject half. So the table also files its rows by subject, and
such a query looks only at the nearest subjects' rows.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dripstone.handlers.rules.algebra import LIVE_BLADES, Quaternion, Versor, halves

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WIDTH = len(LIVE_BLADES)
_NEGLIGIBLE = 2**-10
# With components within [-1, 1], a float32 pass errs by less than this for each unit of the query's size.
_ROUGH_ERROR = 2**-19
# The first block is small, to set a bar cheaply. Later ones grow, to spread the cost of each call.
_FIRST_BLOCK = 2**11
_LARGEST_BLOCK = 2**17
_MOST_SUBJECTS = 48  # if more could hold the best rows, one pass over all rows is quicker


class _Subject(NamedTuple):
    """The rows that share a subject half."""

    rows: "array[int]"
    rests: "array[float]"  # four numbers a row: its other half


class _Best:
    """The k best of the rows that have been offered."""

    def __init__(self, live: "NDArray[np.float32]", query: Versor, k: int, levels: bytes, min_level: int) -> None:
        import numpy as np

        self._live, self._query, self._k = live, np.array(query, np.float64), k
        self._levels, self._min_level = np.frombuffer(levels, np.uint8), min_level
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._scores: NDArray[np.float64] = np.empty(0)
        self.bar = -np.inf  # no row that scores less can be among them

    def offer(self, rows: "NDArray[np.intp]") -> None:
        import numpy as np

        if self._min_level:
            rows = rows[self._levels[rows] >= self._min_level]
        if len(rows):
            scores = self._live.take(rows, axis=0).astype(float) @ self._query
            best = best_positions(scores, self._k)
            rows, scores = np.concatenate((self._rows, rows[best])), np.concatenate((self._scores, scores[best]))
            order = np.lexsort((rows, -scores))[: self._k]
            self._rows, self._scores = rows[order], scores[order]
            if len(order) == self._k:
                self.bar = float(self._scores[-1])

    def pairs(self) -> list[tuple[int, float]]:
        return list(zip(self._rows.tolist(), (self._scores + 0.0).tolist(), strict=True))  # adding 0 clears a -0.0


class VersorTable:
    """Rows count from 0 in the order of appending. A row's level (0 to 3) is the rank of its entry's status.

    An array cannot grow while numpy views it, so no view outlives a call.
    """

    __slots__ = ("_levels", "_live", "_places", "_subject_halves", "_subjects")

    def __init__(self) -> None:
        self._levels = bytearray()
        self._live = array("f")
        self._subjects: list[_Subject] = []
        self._subject_halves = array("f")
        self._places: dict[Quaternion, int] = {}  # of each subject half, in those two

    def __len__(self) -> int:
        return len(self._levels)

    def append(self, versor: Versor, level: int) -> None:
        subject, rest = halves(versor)
        if subject not in self._places:
            self._places[subject] = len(self._subjects)
            self._subjects.append(_Subject(array("I"), array("f")))
            self._subject_halves.extend(subject)
        rows, rests = self._subjects[self._places[subject]]
        rows.append(len(self))
        rests.extend(rest)
        self._live.extend(versor)
        self._levels.append(level)

    def extend(self, versors: Iterable[Versor], levels: Iterable[int]) -> None:
        for versor, level in zip(versors, levels, strict=True):
            self.append(versor, level)

    def set_level(self, row: int, level: int) -> None:
        self._levels[row] = level

    def rows(self) -> list[Versor]:
        return [tuple(self._live[at : at + _WIDTH]) for at in range(0, len(self._live), _WIDTH)]

    def top_k(
        self, query: Versor, k: int, min_level: int = 0, rows: Sequence[int] | None = None
    ) -> list[tuple[int, float]]:
        """The best (row, score) pairs among rows of at least `min_level`, and only among `rows` if given.

        Ties go to the lower row.
        """
        if k <= 0 or not self._levels:
            return []
        import numpy as np

        live, k = _matrix(self._live, _WIDTH), min(k, len(self))
        levels = bytes(self._levels) if min_level else b""
        if rows is None and self._offer_nearest_subjects(query, best := _Best(live, query, k, levels, min_level)):
            return best.pairs()
        best = _Best(live, query, k, levels, min_level)
        rough_query, margin = np.array(query, np.float32), _ROUGH_ERROR * _size(query)
        for block in _blocks(len(self), rows):
            hopeful = (live[block] @ rough_query >= np.float32(best.bar - margin)).nonzero()[0]
            best.offer(hopeful + block.start if isinstance(block, slice) else block[hopeful])
        return best.pairs()

    def _offer_nearest_subjects(self, query: Versor, best: _Best) -> bool:
        """False if the rows of other subjects might do better."""
        import numpy as np

        subject, rest = halves(query)
        if _size(rest) >= _NEGLIGIBLE * _size(query):
            return False
        subjects, subject_query = _matrix(self._subject_halves, 4), np.array(subject) / 2
        rough = subjects @ subject_query.astype(np.float32)
        reach = _ROUGH_ERROR * _size(query) + _size(rest)  # how far a row can score above its subject's rough score
        rest_query, margin = np.array(rest, np.float32) / 2, _ROUGH_ERROR * _size(rest)
        for place in best_positions(rough, _MOST_SUBJECTS).tolist():
            if float(rough[place]) + reach < best.bar:
                return True
            shared = float(subjects[place].astype(float) @ subject_query)
            rows, rests = np.frombuffer(self._subjects[place].rows, np.uint32), _matrix(self._subjects[place].rests, 4)
            for block in _blocks(len(rows), None):
                hopeful = rests[block] @ rest_query >= np.float32(best.bar - shared - margin)
                best.offer(rows[block][hopeful].astype(np.intp))
        return len(rough) <= _MOST_SUBJECTS


def _size(components: Iterable[float]) -> float:
    return sum(map(abs, components))


def _matrix(components: "array[float]", width: int) -> "NDArray[np.float32]":
    import numpy as np

    return np.frombuffer(components, np.float32).reshape(-1, width)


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
