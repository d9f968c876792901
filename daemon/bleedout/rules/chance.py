"""Exact chances of dice totals."""

from fractions import Fraction
from functools import cache


@cache
def totals(count: int, sides: int) -> dict[int, Fraction]:
    # Imported late: it would be a third of the daemon's start-up.
    import icepool

    pool = count @ icepool.d(sides)
    return {total: Fraction(ways, pool.denominator()) for total, ways in pool.items()}
