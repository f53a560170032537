"""A claim as a unit versor of Cl(4,1).

The versors are rotors of e1..e4. With I = e1234, such a rotor is s(1 + I)/2 + r(1 - I)/2 for two unit quaternions:
s stands for the subject and r for the rest. Then <A ~B>_0 = (sA.sB + rA.rB)/2, so a query can weigh each half.

These bytes reach digests. Every step is one that IEEE 754 rounds exactly (+, -, *, /, sqrt), in a fixed order:
no `sum`, whose method depends on the Python version, and nothing from libm.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from math import sqrt
from struct import Struct
from weakref import WeakKeyDictionary

from dripstone.handlers.rules.lexicon import Lexicon

Versor = tuple[float, ...]
Quaternion = tuple[float, float, float, float]

BLADES = 32
# Where 1, e12, e13, e14, e23, e24, e34 and e1234 stand in clifford's order of blades.
LIVE_BLADES = (0, 6, 7, 8, 10, 11, 13, 26)
CLOSURE_TOLERANCE = 1e-6

# Adding this and taking it away rounds to a multiple of 2^-23, so half a sum of two is on the 2^-24 grid.
_ROUNDER = 1.5 * 2**29
# How far a term lies from its parent, by depth. The last holds for all deeper terms.
_STEPS = (0.25, 0.1875, 0.125, 0.09375, 0.0625)
# How far the connective, negation and state move the second half from the object.
_MANNER_STEP = 0.125
# Small enough that no object outweighs the step from a subject to its nearest relative.
_OBJECT_WEIGHT = 2**-16
_CACHED_TERMS = 2**15

_FOUR_INTEGERS = Struct("<4i")
_EIGHT_FLOATS = Struct("<8f")
_points: WeakKeyDictionary[Lexicon, dict[str, Quaternion]] = WeakKeyDictionary()


def claim_versor(
    subject: str, connective: str, object: str, negated: bool, state: str | None, lexicon: Lexicon
) -> Versor:
    """Synonyms give the same versor, and terms that are close in a pack's hierarchy give close ones."""
    known = _known_points(lexicon)
    manner = _manner(connective, negated, lexicon.name(state) if state else "")
    rest = _moved(known.get(object) or _place(object, lexicon, known), manner, _MANNER_STEP)
    return _rotor(known.get(subject) or _place(subject, lexicon, known), rest)


def query_versor(terms: Sequence[str], lexicon: Lexicon) -> Versor:
    """Scores about 1 against a claim whose subject is the term, and less the further its subject lies.

    Several terms give their mean, so a subject that lies between them can outscore each. A half has only three
    dimensions, and unrelated terms can fall close together: rank only entries whose terms relate to the query.
    """
    known = _known_points(lexicon)
    points = [known.get(term) or _place(term, lexicon, known) for term in dict.fromkeys(map(lexicon.name, terms))]
    w = x = y = z = 0.0
    for point in points:  # on the grid, so these sums are exact in any order
        w, x, y, z = w + point[0], x + point[1], y + point[2], z + point[3]
    scale = 2 / max(1, len(points))
    return _rotor(_on_grid(w, x, y, z, scale), _on_grid(w, x, y, z, scale * _OBJECT_WEIGHT))


def versor_condition(versor: Versor) -> float:
    """|V ~V - 1|. For an even element of e1..e4, V ~V has only a scalar and an e1234 part."""
    one, e12, e13, e14, e23, e24, e34, e1234 = versor
    scalar = one * one + e12 * e12 + e13 * e13 + e14 * e14 + e23 * e23 + e24 * e24 + e34 * e34 + e1234 * e1234 - 1
    fourfold = 2 * (one * e1234 - e12 * e34 + e13 * e24 - e14 * e23)
    return sqrt(scalar * scalar + fourfold * fourfold)


def components(versor: Versor) -> tuple[float, ...]:
    """All 32 components, in clifford's order of blades."""
    live = dict(zip(LIVE_BLADES, versor, strict=True))
    return tuple(live.get(blade, 0.0) for blade in range(BLADES))


def versor_bytes(versor: Versor) -> bytes:
    """The live components as little-endian float32, which holds the grid exactly."""
    return _EIGHT_FLOATS.pack(*versor)


def halves(versor: Versor) -> tuple[Quaternion, Quaternion]:
    """The quaternions of the subject and of the rest."""
    one, e12, e13, e14, e23, e24, e34, e1234 = versor
    return (one + e1234, e12 - e34, e13 + e24, e23 - e14), (one - e1234, e12 + e34, e13 - e24, e23 + e14)


def _rotor(subject: Quaternion, rest: Quaternion) -> Versor:
    """The quaternions are over (1, e12, e13, e23), which I takes to (e1234, -e34, e24, -e14)."""
    s0, s1, s2, s3 = subject
    r0, r1, r2, r3 = rest
    return (
        (s0 + r0) * 0.5,
        (s1 + r1) * 0.5,
        (s2 + r2) * 0.5,
        (r3 - s3) * 0.5,
        (s3 + r3) * 0.5,
        (s2 - r2) * 0.5,
        (r1 - s1) * 0.5,
        (s0 - r0) * 0.5,
    )


def _known_points(lexicon: Lexicon) -> dict[str, Quaternion]:
    known = _points.get(lexicon)
    if known is None or len(known) > _CACHED_TERMS:
        known = _points[lexicon] = {}
    return known


def _place(term: str, lexicon: Lexicon, known: dict[str, Quaternion]) -> Quaternion:
    """A top term lies where its hash says, and every other a short step from its parent."""
    top, *below = [*reversed(lexicon.ancestors(term)), lexicon.name(term)]
    point = _direction(top)
    for depth, name in enumerate(below):
        point = _moved(point, _tangent(point, _direction(name)), _STEPS[min(depth, len(_STEPS) - 1)])
    known[term] = point
    return point


@lru_cache(maxsize=4096)
def _manner(connective: str, negated: bool, state: str) -> Quaternion:
    return _direction(f"{connective}\n{negated:d}\n{state}")


def _direction(name: str) -> Quaternion:
    w, x, y, z = _FOUR_INTEGERS.unpack(blake2b(name.encode(), digest_size=16).digest())
    return _unit(w + 0.5, x + 0.5, y + 0.5, z + 0.5)


def _tangent(point: Quaternion, direction: Quaternion) -> Quaternion:
    """The point times the direction's imaginary part: at a right angle to the point, so every step has full length."""
    w, x, y, z = point
    _, i, j, k = direction
    return _unit(-x * i - y * j - z * k, w * i + y * k - z * j, w * j + z * i - x * k, w * k + x * j - y * i)


def _moved(point: Quaternion, direction: Quaternion, step: float) -> Quaternion:
    w, x, y, z = point
    dw, dx, dy, dz = direction
    return _unit(w + dw * step, x + dx * step, y + dy * step, z + dz * step)


def _unit(w: float, x: float, y: float, z: float) -> Quaternion:
    return _on_grid(w, x, y, z, 1 / sqrt(w * w + x * x + y * y + z * z))


def _on_grid(w: float, x: float, y: float, z: float, scale: float) -> Quaternion:
    return (
        w * scale + _ROUNDER - _ROUNDER,
        x * scale + _ROUNDER - _ROUNDER,
        y * scale + _ROUNDER - _ROUNDER,
        z * scale + _ROUNDER - _ROUNDER,
    )
