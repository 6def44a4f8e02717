"""Verdicts explained as the tosses of a bent coin, which is what is left when no rule is known."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..grammar.core.operators import Array


def coin_bits(accepted: ArrayLike, refused: ArrayLike) -> Array:
    """−log₂ of the chance of these verdicts, a! r! / (a + r + 1)!, if every bias is as likely.

    >>> round(2 ** coin_bits(2, 1))
    12
    """
    a, r = np.asarray(accepted), np.asarray(refused)
    factorials = _factorial_bits(1 << int(np.max(a + r, initial=0) + 1).bit_length())
    return factorials[a + r + 1] - factorials[a] - factorials[r]


def coin_chance(accepted: ArrayLike, refused: ArrayLike) -> Array:
    """That the next is accepted, by Laplace's rule of succession."""
    return np.add(accepted, 1) / (np.add(accepted, refused) + 2)


@cache
def _factorial_bits(count: int) -> Array:
    return np.append(0, np.cumsum(np.log2(np.arange(1, count))))
