"""Arithmetic, comparisons, and the order of suits."""

from ..core.operators import magnitude, never_zero
from ..language.kinds import NAMES, Kind
from .code import (
    PRODUCT,
    SIGN,
    TRUE,
    Code,
    among,
    between,
    both,
    calculate,
    choose,
    compare,
    listed,
    literal,
    plus,
)
from .scope import Scope
from .unknowns import Maybe, joined, only_if, opposite, seen_as, strict

_SMALL = 50  # up to here, primes are listed and divisors are tried one by one
_PRIMES = [n for n in range(2, _SMALL + 1) if all(n % d for d in range(2, n))]
_EUCLID = "def $(a, b):\n    return $(b, a % b) if b else abs(a)"


def arithmetic(left: Maybe, operator: str, right: Maybe) -> Maybe:
    if operator not in ("mod", "div"):
        return strict(Kind.NUMBER, lambda a, b: calculate(a, operator, b), left, right)
    sign, divisor = ("%", size(right)) if operator == "mod" else ("//", right)
    result = strict(Kind.NUMBER, lambda a, b: calculate(a, sign, b), left, divisor)
    if never_zero(right.bounds):
        return result
    return only_if(both(right.known, compare(right.code, "!=", literal(0))), result)


def negative(number: Maybe) -> Maybe:
    return strict(Kind.NUMBER, lambda code: Code(f"-{code.at(SIGN + 1)}", SIGN), number)


def size(number: Maybe) -> Maybe:
    if number.bounds[0] >= 0:
        return number
    return strict(Kind.NUMBER, lambda code: Code(f"abs({code})"), number)


def gcd(scope: Scope, left: Maybe, right: Maybe) -> Maybe:
    limits = [magnitude(side.bounds) for side in (left, right) if never_zero(side.bounds)]

    def write(a: Code, b: Code) -> Code:
        if not limits or min(limits) > _SMALL:
            return Code(f"{scope.variables.define('gcd', _EUCLID)}({a}, {b})")
        divides = f"{a.at(PRODUCT)} % d == 0 and {b.at(PRODUCT)} % d == 0"
        return Code(f"max(d for d in range(1, {min(limits) + 1}) if {divides})")

    return strict(Kind.NUMBER, write, left, right)


def is_prime(number: Maybe) -> Maybe:
    def write(code: Code) -> Code:
        if number.bounds[1] <= _SMALL:
            return among(code, [literal(n) for n in _PRIMES if n <= number.bounds[1]])
        divisors = f"range(2, int({code.at(SIGN + 1)} ** 0.5) + 1)"
        has_none = Code(f"all({code.at(PRODUCT)} % d != 0 for d in {divisors})")
        return both(compare(code, ">", literal(1)), has_none)

    return strict(Kind.TRUTH, write, number)


def comparison(scope: Scope, left: Maybe, sign: str, right: Maybe) -> Maybe:
    if left.kind is Kind.CARD:
        kinds = (Kind.NUMBER, Kind.SUIT)
        alike = [comparison(scope, seen_as(left, k), "==", seen_as(right, k)) for k in kinds]
        same = strict(Kind.TRUTH, both, *alike)
        return same if sign == "==" else opposite(same)
    if sign not in ("==", "!="):
        left, right = place_of(scope, left), place_of(scope, right)
    return strict(Kind.TRUTH, lambda a, b: compare(a, sign, b), left, right)


def in_range(scope: Scope, value: Maybe, low: Maybe, high: Maybe) -> Maybe:
    """`low <= value <= high`, less an end that the value cannot pass."""
    value, low, high = (place_of(scope, part) for part in (value, low, high))
    if low.known != TRUE or high.known != TRUE:
        ends = [comparison(scope, value, ">=", low), comparison(scope, value, "<=", high)]
        return joined(both, ends)
    if value.bounds[0] >= low.bounds[1]:
        return comparison(scope, value, "<=", high)
    if value.bounds[1] <= high.bounds[0]:
        return comparison(scope, value, ">=", low)
    return strict(Kind.TRUTH, between, low, value, high)


def place_of(scope: Scope, value: Maybe) -> Maybe:
    """A suit or a colour as its number in their order. Other values are numbers already."""
    if value.kind not in (Kind.SUIT, Kind.COLOR):
        return value
    if isinstance(value.code.value, str) and value.known == TRUE:
        return scope.constant(Kind.NUMBER, NAMES[value.kind].index(value.code.value))
    order = _order(scope, value.kind)
    return strict(Kind.NUMBER, lambda code: Code(f"{order}.index({code})"), value)


def at_place(scope: Scope, kind: Kind, place: Maybe) -> Maybe:
    """The way back from `place_of`."""
    if kind not in (Kind.SUIT, Kind.COLOR):
        return strict(kind, lambda code: code, place)
    return strict(kind, lambda code: Code(f"{_order(scope, kind)}[{code}]"), place)


def _order(scope: Scope, kind: Kind) -> Code:
    return scope.suits if kind is Kind.SUIT else Code(f"[{listed(map(literal, NAMES[kind]))}]")


def following(scope: Scope, value: Maybe, steps: Maybe) -> Maybe:
    """`next(value, steps)`."""
    first, cycle = (0, len(NAMES[value.kind])) if value.kind in NAMES else (scope.ranks[0], 13)
    if value.kind is Kind.COLOR and steps.code.value in (1, -1):
        red, black = literal("red"), literal("black")
        return strict(
            value.kind, lambda c, _: choose(compare(c, "==", red), black, red), value, steps
        )

    def write(place: Code, by: Code) -> Code:
        if isinstance(by.value, int):
            moved = plus(place, by.value - first)
        else:
            moved = plus(calculate(place, "+", by), -first)
        return plus(calculate(moved, "%", literal(cycle)), first)

    return at_place(scope, value.kind, strict(Kind.NUMBER, write, place_of(scope, value), steps))
