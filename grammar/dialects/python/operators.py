"""Python's `+ - * / // % **` and `& | ^`, on numbers, lists and sets."""

import operator
from functools import reduce

from . import arithmetic as a
from .comparisons import as_floats, contains, distinct, truth
from .limits import MOST_ITEMS, Untranslatable, spend
from .logic import all_of, any_of, either, negate
from .paths import Path
from .sequences import items_of, where
from .tables import as_cases, can_tabulate, tabulate
from .terms import ONE, ZERO, Term
from .values import (
    Either,
    Lookup,
    Quotient,
    Value,
    as_number,
    cases_of,
    collection,
    is_number,
    is_plain,
    is_truth,
    kind_of,
    settled,
)

_HIGHEST_POWER = 64
_ON_PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ON_PLAIN |= {"//": operator.floordiv, "%": operator.mod, "**": operator.pow}
_ON_PLAIN |= {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_ON_PLAIN |= {"<<": operator.lshift, ">>": operator.rshift}
_ON_NUMBERS = {"+": a.add, "-": a.subtract, "*": a.multiply, "//": a.divide, "%": a.remainder}
_ON_TESTS = {"&": all_of, "|": any_of, "^": lambda x, y: either(x, negate(y), y)}


def operate(path: Path, sign: str, x: Value, y: Value) -> Value:
    # A few plain cases stay plain, so that they can be indexes or keys.
    by_cases = is_plain(y) and all(map(is_plain, cases_of(x)))
    if not by_cases and is_number(x) and is_number(y):
        if sign in _ON_TESTS and is_truth(x) and is_truth(y):
            return settled(_ON_TESTS[sign](truth(path, x), truth(path, y)))
        if (result := _on_numbers(path, sign, as_number(x), as_number(y))) is not None:
            return result
    if isinstance(x, Either) or isinstance(y, Either):
        return path.spread(lambda x, y: operate(path, sign, x, y), x, y)
    if isinstance(x, Quotient) or isinstance(y, Quotient):
        return _on_a_quotient(path, sign, x, y)
    if can_tabulate(x, y):
        return tabulate(path, lambda x, y: _on_plain(sign, x, y), x, y)
    if isinstance(x, Lookup):
        return operate(path, sign, as_cases(x), y)
    if isinstance(y, Lookup):
        return operate(path, sign, x, as_cases(y))
    kind = kind_of(x)
    if kind == kind_of(y) == "set" and sign in ("|", "&", "-", "^"):
        return on_sets(path, sign, x, y)
    if kind in ("list", "tuple") and sign == "+" and kind == kind_of(y):
        return collection(kind, [*items_of(x), *items_of(y)])
    if kind in ("list", "tuple") and sign == "*" and isinstance(y, int):
        spend(y * len(items_of(x)))
        return collection(kind, [*items_of(x)] * y)
    return path.refuse(f"use {sign} on", x, y)


def _on_plain(sign: str, x: Value, y: Value) -> Value:
    """Refuses beforehand what would take long to work out."""
    if sign == "%" and isinstance(x, str):
        raise Untranslatable("% on a text is not supported")
    too_large = sign in ("**", "<<") and isinstance(y, int | float) and y > _HIGHEST_POWER
    for times, repeated in ((x, y), (y, x)):
        if sign == "*" and isinstance(times, int) and isinstance(repeated, str | list | tuple):
            too_large = times * len(repeated) > MOST_ITEMS
    if too_large:
        raise Untranslatable(f"the result of this {sign} is too large")
    return _ON_PLAIN[sign](x, y)


def _on_numbers(path: Path, sign: str, x: Term, y: Term) -> Value | None:
    if sign in ("//", "%") or (sign == "/" and y.low >= 0):
        path.raise_if(a.compare("==", y, ZERO), ZeroDivisionError)
    if sign in _ON_NUMBERS:
        return settled(_ON_NUMBERS[sign](x, y))
    if sign == "/" and y.low >= 0:
        return Quotient(x, y)
    if sign == "**" and y.is_constant and 0 <= y.detail <= 4:
        return settled(reduce(a.multiply, [x] * y.detail, ONE))
    return None


def _on_a_quotient(path: Path, sign: str, x: Value, y: Value) -> Value:
    fraction, other = (x, y) if isinstance(x, Quotient) else (y, x)
    if sign in ("+", "-") and is_number(other):
        whole = a.multiply(as_number(other), fraction.below)
        sides = (fraction.above, whole) if fraction is x else (whole, fraction.above)
        halves = fraction.below.is_constant and fraction.below.detail in (1, 2, 4)  # never rounded
        return Quotient(_ON_NUMBERS[sign](*sides), fraction.below, rounded_twice=not halves)
    return operate(path, sign, as_floats(path, x), as_floats(path, y))


def on_sets(path: Path, sign: str, x: Value, y: Value) -> Value:
    if sign == "|":
        return collection("set", [*items_of(x), *items_of(y)])
    if sign == "^":
        return on_sets(path, "|", on_sets(path, "-", x, y), on_sets(path, "-", y, x))

    def stays(member: Value) -> Term:
        shared = contains(path, y, member)
        return shared if sign == "&" else negate(shared)

    return collection("set", where(distinct(path, items_of(x)), stays))
