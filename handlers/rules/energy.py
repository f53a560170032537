"""How an entry cools: `energy_raw = min(1, heat * e^(-age/12) + 0.2 * coherence_residual)`.

All amounts are integers in millionths, because `exp` differs between C libraries and energy decides promotion.
"""

from bisect import bisect_right
from itertools import accumulate

from dripstone.events.schema.record import Record

ONE = 1_000_000
FRESH_HEAT = 600_000
RESTATEMENT_HEAT = 150_000

CLEAN = 0
HEDGED = 250_000
AGAINST_ENTRY = 500_000
AGAINST_CHAIN = ONE

CLASS_FLOORS = (160_000, 370_000, 620_000, 820_000)  # of E1 to E4

_SCALE = 10**30
_ONE_TURN = 920_044_414_629_323_247_893_155_324_054  # e^(-1/12), times _SCALE
_POWERS = accumulate(range(175), lambda power, _: power * _ONE_TURN // _SCALE, initial=_SCALE)
DECAY = tuple((power * ONE + _SCALE // 2) // _SCALE for power in _POWERS)  # by age; it ends at zero


class Energy(Record, frozen=True):
    energy_raw: float
    energy_class: str
    coherence_residual: float


def cooled(heat: int, age: int) -> int:
    return heat * DECAY[age] // ONE if age < len(DECAY) else 0


def reheated(heat: int, age: int) -> int:
    return max(FRESH_HEAT, min(ONE, cooled(heat, age) + RESTATEMENT_HEAT))


def energy_of(heat: int, age: int, residual: int) -> Energy:
    raw = min(ONE, cooled(heat, age) + residual // 5)
    return Energy(raw / ONE, f"E{bisect_right(CLASS_FLOORS, raw)}", residual / ONE)
