"""Builds numbers and their comparisons, and works out what is constant."""

import math
import operator
from collections.abc import Sequence

from ...language.kinds import Kind
from .limits import spend
from .logic import among, constant, either, negate
from .terms import LATE, ONE, POSITION, TRUE, ZERO, Term, number, term, values_of

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
COMPARISONS |= {">": operator.gt, ">=": operator.ge}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_WORTH_SHARING = 8  # the size from which a number is not written out in both cases of an if


def summands(value: Term) -> tuple[dict[Term, int], int]:
    """The number as terms, each with its factor, and a constant."""
    if value.operator == "+":
        factors, offset = value.detail
        return dict(zip(value.parts, factors, strict=True)), offset
    return ({}, value.detail) if value.is_constant else ({value: 1}, 0)


def weighted_sum(*addends: tuple[Term, int], offset: int = 0) -> Term:
    factors: dict[Term, int] = {}
    for addend, weight in addends:
        own, shift = summands(addend)
        offset += weight * shift
        for part, factor in own.items():
            factors[part] = factors.get(part, 0) + weight * factor
    factors = {part: factor for part, factor in factors.items() if factor}
    if not factors:
        return number(offset)
    if [*factors.values()] == [1] and not offset:
        return next(iter(factors))
    ends = [(part.low * factor, part.high * factor) for part, factor in factors.items()]
    bounds = offset + sum(map(min, ends)), offset + sum(map(max, ends))
    return term("+", Kind.NUMBER, *factors, detail=((*factors.values(),), offset), bounds=bounds)


def add(*addends: Term) -> Term:
    return weighted_sum(*((addend, 1) for addend in addends))


def subtract(a: Term, b: Term) -> Term:
    return weighted_sum((a, 1), (b, -1))


def shifted(value: Term, offset: int) -> Term:
    return weighted_sum((value, 1), offset=offset)


LENGTH = shifted(POSITION, -1)


def multiply(a: Term, b: Term) -> Term:
    if a.is_constant or b.is_constant:
        return weighted_sum((b, a.detail) if a.is_constant else (a, b.detail))
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return term("*", Kind.NUMBER, a, b, bounds=(min(corners), max(corners)))


def divide(a: Term, b: Term) -> Term:
    """Rounding down. Python raises where `b` is 0, so any value will do there."""
    if b is ZERO or b is ONE:
        return a
    if b.is_constant:
        low, high = sorted((a.low // b.detail, a.high // b.detail))
    else:
        high = max(-a.low, a.high)
        low = 0 if min(a.low, b.low) >= 0 else -high
    return number(low) if low == high else term("div", Kind.NUMBER, a, b, bounds=(low, high))


def modulo(a: Term, b: Term) -> Term:
    """Our `mod`, which is never negative."""
    high = max(-b.low, b.high, 1) - 1
    if high == 0 or (a.is_constant and b.is_constant):
        return number(a.low % (high + 1))
    return term("mod", Kind.NUMBER, a, b, bounds=(0, high))


def remainder(a: Term, b: Term) -> Term:
    """Python's `%`, which has the sign of `b`."""
    if b.low >= 0:
        return modulo(a, b)
    negative = subtract(ZERO, modulo(subtract(ZERO, a), b))
    return choose(compare(">", b, ZERO), modulo(a, b), negative)


def absolute(value: Term) -> Term:
    if value.low >= 0 or value.high <= 0:
        return value if value.low >= 0 else subtract(ZERO, value)
    return term("abs", Kind.NUMBER, value, bounds=(0, max(-value.low, value.high)))


def extreme(name: str, *values: Term) -> Term:
    """`max` or `min`."""
    pick = max if name == "max" else min
    values = tuple(dict.fromkeys(values))
    low, high = pick(value.low for value in values), pick(value.high for value in values)
    if low == high or len(values) == 1:
        return number(low) if low == high else values[0]
    return term(name, Kind.NUMBER, *values, bounds=(low, high))


def gcd(a: Term, b: Term) -> Term:
    if a.is_constant and b.is_constant:
        return number(math.gcd(a.detail, b.detail))
    return term("gcd", Kind.NUMBER, a, b, bounds=(0, max(-a.low, a.high, -b.low, b.high)))


def table(key: Term, entries: Sequence[int]) -> Term:
    """A number for each value of the key."""
    spend(len(entries) // 8)
    if len(set(entries)) == 1:
        return number(entries[0])
    offsets = {entry - value for value, entry in zip(values_of(key), entries, strict=True)}
    if key.kind is Kind.NUMBER and len(offsets) == 1:
        return shifted(key, offsets.pop())
    return term("table", Kind.NUMBER, key, detail=(*entries,), bounds=(min(entries), max(entries)))


def choose(condition: Term, yes: Term, no: Term) -> Term:
    """One number if the condition holds, and the other if not."""
    if condition.is_constant or yes is no:
        return yes if condition is TRUE else no
    if no.size >= _WORTH_SHARING:
        (ours, _), (theirs, _) = summands(yes), summands(no)
        if theirs.items() <= ours.items():
            return add(no, choose(condition, subtract(yes, no), ZERO))
    bounds = min(yes.low, no.low), max(yes.high, no.high)
    return term("if", Kind.NUMBER, condition, yes, no, bounds=bounds)


def is_one_of(key: Term, values: Sequence[int]) -> Term:
    """As `among`, but `(n + 1) mod 4` is tested as `n mod 4`, so that such tests can merge."""
    if key.operator == "mod" and key.parts[1].is_constant:
        offset, period = summands(key.parts[0])[1], key.high + 1
        values = [(value - offset) % period for value in values if 0 <= value < period]
        key = modulo(shifted(key.parts[0], -offset), key.parts[1])
    return among(key, values)


def compare(sign: str, a: Term, b: Term) -> Term:
    holds, gap = COMPARISONS[sign], subtract(a, b)
    telling = (gap.low, gap.high, min(max(0, gap.low), gap.high))
    if len({holds(value, 0) for value in telling}) == 1:
        return constant(holds(gap.low, 0))
    if a.is_constant:
        return compare(MIRRORED.get(sign, sign), b, a)
    factors, offset = summands(gap)
    if len(factors) == 1 and abs(factor := next(iter(factors.values()))) == 1:
        (a,), b = factors, number(-offset * factor)
        sign = sign if factor == 1 else MIRRORED.get(sign, sign)
        holds = COMPARISONS[sign]
    if b.is_constant and a.operator == "count":
        none, *some = (holds(count, b.detail) for count in (0, 1, max(b.detail, 1), a.high))
        if none not in some:
            found = term("any", Kind.TRUTH, *a.parts, detail=a.detail)
            return negate(found) if none else found
    if b.is_constant and a.operator == "if":
        return either(a.parts[0], *(compare(sign, case, b) for case in a.parts[1:]))
    if b.is_constant and (a.has_few_values or (a is POSITION and b.detail < LATE)):
        return is_one_of(a, [value for value in values_of(a) if holds(value, b.detail)])
    return term("compare", Kind.TRUTH, a, b, detail=sign)
