"""The pure operators, each defined once over arrays.

Every value is a whole number held in a float, and NaN means unknown. Truth is 0 or 1.
Floats are exact up to `LARGEST`; each operator's `bounds` lets the compiler refuse a rule
that could go past it.
"""

import operator
from collections.abc import Callable
from functools import cache
from math import isqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Bounds: TypeAlias = tuple[int, int]

LARGEST = 2**53
SIEVED = 2**22  # from here up, a number is tested for being prime by itself, which is slow
UNKNOWN = np.nan


class Operator(NamedTuple):
    run: Callable[..., Array]
    bounds: Callable[..., Bounds]


def _comparison(test: Callable[[Array, Array], NDArray[np.bool_]]) -> Operator:
    # Adding 0 × x changes nothing, but is unknown wherever x is.
    return Operator(lambda a, b: test(a, b) + 0 * (a + b), _truth)


def _both(a: Array, b: Array) -> Array:
    """False if either side is false, even when the other is unknown."""
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _either(a: Array, b: Array) -> Array:
    return np.where((a == 1) | (b == 1), 1.0, a + b)


def _divisor(b: Array) -> Array:
    return np.where(b == 0, UNKNOWN, b)


def _mod(a: Array, b: Array) -> Array:
    return np.mod(a, np.abs(_divisor(b)))


def _div(a: Array, b: Array) -> Array:
    return np.floor_divide(a, _divisor(b))


def _gcd(a: Array, b: Array) -> Array:
    whole = (np.fmax(np.abs(side), 0).astype(np.int64) for side in (a, b))  # unknown counts as 0
    return np.gcd(*whole) + 0 * (a + b)


def _gcd_bounds(a: Bounds, b: Bounds) -> Bounds:
    """A divisor is no larger than the number that it divides, unless that is 0."""
    sizes = [magnitude(side) for side in (a, b) if never_zero(side)]
    return (1, min(sizes)) if sizes else (0, max(magnitude(a), magnitude(b)))


@cache
def _sieve(size: int) -> NDArray[np.bool_]:
    """Whether each number below `size` is prime, by the sieve of Eratosthenes."""
    prime = np.arange(size) > 1
    for divisor in range(2, isqrt(size) + 1):
        if prime[divisor]:
            prime[divisor * divisor :: divisor] = False
    return prime


def _prime(a: Array) -> Array:
    whole = np.fmax(a, 0).astype(np.int64)
    for size in (1024, SIEVED):
        if whole.max(initial=0) < size:
            return _sieve(size)[whole] + 0 * a
    from sympy import isprime

    return np.vectorize(lambda n: isprime(int(n)), otypes=[float])(whole) + 0 * a


def _pick(index: Array, *options: Array) -> Array:
    """The option with that index, from 0. `if` is a pick between two."""
    picked = np.asarray(UNKNOWN)
    for number, option in enumerate(options):
        picked = np.where(index == number, option, picked)
    return picked


def _leader(*counts: Array) -> Array:
    """The index of the one largest count; unknown on a tie."""
    stacked = np.stack(np.broadcast_arrays(*counts))
    best = stacked == stacked.max(axis=0)
    return np.where(best.sum(axis=0) == 1, best.argmax(axis=0), UNKNOWN)


def _truth(*_: Bounds) -> Bounds:
    return 0, 1


def _hull(*bounds: Bounds) -> Bounds:
    """The narrowest bounds that hold all of these."""
    return min(low for low, _ in bounds), max(high for _, high in bounds)


def _corners(combine: Callable[[int, int], int]) -> Callable[[Bounds, Bounds], Bounds]:
    """For an operator whose extremes lie at the ends of its arguments' bounds."""

    def bounds(a: Bounds, b: Bounds) -> Bounds:
        corners = [combine(x, y) for x in a for y in b]
        return min(corners), max(corners)

    return bounds


def magnitude(bounds: Bounds) -> int:
    return max(map(abs, bounds))


def never_zero(bounds: Bounds) -> bool:
    return bounds[0] > 0 or bounds[1] < 0


OPERATORS = {
    "+": Operator(np.add, _corners(operator.add)),
    "-": Operator(np.subtract, _corners(operator.sub)),
    "*": Operator(np.multiply, _corners(operator.mul)),
    "mod": Operator(_mod, lambda a, b: (0, max(magnitude(b) - 1, 0))),
    "div": Operator(_div, lambda a, b: (0 if min(*a, *b) >= 0 else -magnitude(a), magnitude(a))),
    "abs": Operator(np.abs, lambda a: (0, magnitude(a))),
    "gcd": Operator(_gcd, _gcd_bounds),
    "max": Operator(np.maximum, _corners(max)),
    "min": Operator(np.minimum, _corners(min)),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "not": Operator(lambda a: 1 - a, _truth),
    "and": Operator(_both, _truth),
    "or": Operator(_either, _truth),
    "xor": Operator(lambda a, b: np.abs(a - b), _truth),
    "prime": Operator(_prime, _truth),
    "pick": Operator(_pick, lambda index, *options: _hull(*options)),
    "leader": Operator(_leader, lambda *counts: (0, len(counts) - 1)),
    "known or": Operator(lambda a, b: np.where(np.isnan(a), b, a), _hull),  # b if a is unknown
}
