"""How near a test is to holding, or to failing: the *branch distance* of search-based testing.

`sum(rank in last 6) > 75` is false on nearly every line, which gives a search nothing to go on.
But a sum of 70 is nearer to it than one of 40, and five of six conditions are nearer than two.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np

from ..core.operators import Array
from ..core.terms import Apply, Term

# How far from false, and how far from true, so that a truth value is an index into it.
Distances: TypeAlias = tuple[Array, Array]

# Each ordering as `gap <= 0`: the sign of a - b in the gap, and what is added.
_GAPS = {"<=": (1, 0), "<": (1, 1), ">=": (-1, 0), ">": (-1, 1)}


def is_test(term: Term) -> bool:
    return term.bounds == (0, 1)


def distances(parts: Sequence[Term], values: Mapping[Term, Array]) -> Distances:
    """Those of the last of the `ordered` parts: 0 where it has that value, and otherwise more."""
    known: dict[Term, Distances] = {}
    for term in parts:
        if term.bounds[0] >= 0 and term.bounds[1] <= 1:
            known[term] = _of(term, values, known)
    return known[parts[-1]]


def _of(term: Term, values: Mapping[Term, Array], known: Mapping[Term, Distances]) -> Distances:
    plain = _unless(values[term] == 0), _unless(values[term] == 1)
    if not isinstance(term, Apply):
        return plain
    operator, arguments = term.operator, term.arguments
    tests = [known[argument] for argument in arguments if argument in known]
    match operator, tests:
        case "not", [(to_false, to_true)]:
            return to_true, to_false
        case "and", [a, b]:
            return np.minimum(a[0], b[0]), a[1] + b[1]
        case "or", [a, b]:
            return a[0] + b[0], np.minimum(a[1], b[1])
        case "xor" | "!=" | "==", [a, b]:
            alike = np.minimum(a[0] + b[0], a[1] + b[1])
            unlike = np.minimum(a[0] + b[1], a[1] + b[0])
            return (unlike, alike) if operator == "==" else (alike, unlike)
        case "pick", _:  # reach some option, and have that option come out so
            index, options = arguments[0], [known[option] for option in arguments[1:]]
            reach = [_unless(values[index] == number) for number in range(len(options))]
            ways = list(zip(known.get(index, reach), options, strict=False))
            return (
                reduce(np.minimum, (there + option[0] for there, option in ways)),
                reduce(np.minimum, (there + option[1] for there, option in ways)),
            )
        case "==" | "!=", _:
            gap = np.abs(values[arguments[0]] - values[arguments[1]])
            unequal, equal = _unless(gap > 0), _scaled(gap)
            return (unequal, equal) if operator == "==" else (equal, unequal)
        case _ if operator in _GAPS:
            sign, strict = _GAPS[operator]
            gap = sign * (values[arguments[0]] - values[arguments[1]]) + strict
            return _scaled(1 - gap), _scaled(gap)
        case _:
            return plain


def _unless(there: np.ndarray) -> Array:
    return np.where(there, 0.0, 0.5)


def _scaled(gap: Array) -> Array:
    """Under 1, so that no one gap outweighs the other conditions; and 1 if it is unknown."""
    gap = np.maximum(gap, 0)
    return np.fmin(gap / (gap + 1), 1)
