"""How much of each counter a rule can tell apart: the position mod 3, a count up to 4.

A `Need` is passed from the verdict down to the counters. It says which values of a term could
change the verdict: those inside a window (outside it, only the side matters), and the remainder
by a period. Capping the counters to their needs changes no verdict and makes the state finite.
"""

from collections.abc import Iterable, Sequence
from math import lcm
from typing import NamedTuple

from .operators import Bounds, magnitude, never_zero
from .registers import Cap, Counter
from .terms import Apply, Const, Read, Term

LARGEST_VARYING_MODULUS = 14


class Need(NamedTuple):
    window: Bounds | None = None
    period: int = 1

    def join(self, other: "Need") -> "Need":
        ends = [*(self.window or ()), *(other.window or ())]
        return Need((min(ends), max(ends)) if ends else None, lcm(self.period, other.period))


def caps(order: Sequence[Term], verdicts: Iterable[Term]) -> dict[Counter, Cap]:
    needs = {verdict: _exact(verdict) for verdict in verdicts}
    found: dict[Counter, Cap] = {}
    for term in reversed(order):
        need = needs.get(term, Need())
        if isinstance(term, Apply):
            for argument, passed in zip(term.arguments, _pass_down(term, need), strict=True):
                needs[argument] = needs.get(argument, Need()).join(passed)
        elif isinstance(term, Read) and isinstance(term.source, Counter):
            if need.window is None:
                found[term.source] = Cap(0, need.period)
            elif term.bounds[0] >= 0:  # a total that can fall may come back into the window
                found[term.source] = Cap(max(need.window[1] + 1, 0), need.period)
    return found


def _exact(term: Term) -> Need:
    return Need(term.bounds)


def _pass_down(term: Apply, need: Need) -> list[Need]:
    """What is needed of each argument, given what is needed of the result."""
    window, period = need
    a, b = term.arguments[0], term.arguments[-1]
    # All whole numbers whose product or absolute value could fall in the window.
    about_zero = (-magnitude(window), magnitude(window)) if window else None
    match term.operator:
        case "==" | "!=" | "<" | "<=" | ">" | ">=":
            return [Need(b.bounds), Need(a.bounds)]
        case "+":
            return [Need(_minus(window, b.bounds), period), Need(_minus(window, a.bounds), period)]
        case "-":
            negated_b = -b.bounds[1], -b.bounds[0]
            return [Need(_minus(window, negated_b), period), Need(_minus(a.bounds, window), period)]
        case "*":
            return [Need(about_zero, period)] * 2
        case "abs":
            return [Need(about_zero or (0, 0), period)]
        case "max" | "min" if period == 1:
            return [need, need]
        case "mod" if isinstance(b, Const):
            return [Need(None, magnitude(b.bounds) or 1), _exact(b)]
        case "mod" if magnitude(b.bounds) <= LARGEST_VARYING_MODULUS:
            return [Need(None, lcm(*range(1, magnitude(b.bounds) + 1))), _exact(b)]
        case "div" if isinstance(b, Const) and b.value and b.value > 0:
            scaled = (window[0] * b.value, (window[1] + 1) * b.value - 1) if window else None
            return [Need(scaled, period * b.value), _exact(b)]
        case "gcd":
            return [_in_gcd(a, b), _in_gcd(b, a)]
        case "pick":
            return [_exact(a), *[need] * (len(term.arguments) - 1)]
        case _:
            return [_exact(argument) for argument in term.arguments]


def _in_gcd(term: Term, other: Term) -> Need:
    """Only its remainder by the other matters, as in Euclid's algorithm."""
    size = magnitude(other.bounds)
    if never_zero(other.bounds) and isinstance(other, Const):
        return Need(None, size)
    if never_zero(other.bounds) and size <= LARGEST_VARYING_MODULUS:
        return Need(None, lcm(*range(1, size + 1)))
    return _exact(term)


def _minus(a: Bounds | None, b: Bounds | None) -> Bounds | None:
    """The bounds of a difference."""
    return (a[0] - b[1], a[1] - b[0]) if a and b else None
