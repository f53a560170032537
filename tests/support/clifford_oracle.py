"""Versors as clifford's own multivectors, for checking our arithmetic against its."""

from functools import cache

import numpy as np

from dripstone.handlers.rules.algebra import components


@cache
def layout():
    import clifford

    return clifford.Cl(4, 1)[0]


def multivector(versor):
    return layout().MultiVector(np.array(components(versor)))


def times_reverse(left, right):
    """The 32 components of A ~B."""
    return (multivector(left) * ~multivector(right)).value
