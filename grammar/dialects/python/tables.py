"""Works an operation out for every value that its operands can have.

A card has few ranks and suits, so this covers texts, fractions and lookups with Python's own
operations, and so with Python's own meaning.
"""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import TypeAlias

from ...errors import RuleError
from ...language.kinds import Kind
from .arithmetic import choose, is_one_of, table
from .limits import MOST_ROWS, Untranslatable, spend
from .logic import all_of, any_of, constant, either, suits_related
from .paths import Path
from .simplifying import substitute
from .terms import CARD, Term, number, values_of
from .values import Either, Lookup, Value, described, is_a, is_plain, merge, settled, weight

Rows: TypeAlias = dict[tuple[int, ...], Value]

_PAIRS = [*product(range(4), repeat=2)]
_COLORS = (0, 1, 1, 0)
# The ways in which two suits can stand that have a short wording: the feature, the sign, and how
# many steps on from the second suit.
SUIT_RELATIONS = {
    frozenset(pair for pair in _PAIRS if holds(*pair) is wanted): (feature, sign, steps)
    for feature, signs, steps, holds in [
        *(("suit", ("==", "!="), n, lambda a, b, n=n: a == (b + n) % 4) for n in (0, 1, 2, -1)),
        ("color", ("==", "!="), 0, lambda a, b: _COLORS[a] == _COLORS[b]),
        ("suit", ("<", ">="), 0, lambda a, b: a < b),
        ("suit", (">", "<="), 0, lambda a, b: a > b),
    ]
    for sign, wanted in zip(signs, (True, False), strict=True)
}


def keys_of(value: Value) -> tuple[Term, ...] | None:
    """The terms with few values that settle this one, if there are such."""
    if isinstance(value, Lookup):
        return value.keys
    if not isinstance(value, Term) or value.kind is Kind.CARD:
        return () if is_plain(value) else None
    inputs = value.inputs
    few = all(key.has_few_values for key in inputs) and (len(inputs) < 2 or not value.has_cases)
    if few and (len(inputs) < 2 or all(key.kind is Kind.SUIT for key in inputs)):
        return inputs
    if value.has_few_values:
        return (value,)
    return inputs if few else None


def can_tabulate(*values: Value) -> bool:
    keys = [() if is_a(value, Kind.TRUTH) else keys_of(value) for value in values]
    every = {key for own in keys for key in own or ()}
    return None not in keys and prod(len(values_of(key)) for key in every) <= MOST_ROWS


def tabulate(path: Path, operation: Callable[..., Value], *values: Value) -> Value:
    """What an operation on plain values makes of these."""
    values = tuple(Either(v, True, False) if is_a(v, Kind.TRUTH) else v for v in values)
    return path.spread(lambda *cases: _tabulate(path, operation, cases), *values)


def _tabulate(path: Path, operation: Callable[..., Value], values: Sequence[Value]) -> Value:
    if any(is_a(value, Kind.TRUTH) for value in values):
        return tabulate(path, operation, *values)
    if not can_tabulate(*values):
        culprit = next((value for value in values if keys_of(value) is None), values[0])
        raise Untranslatable(f"this cannot be worked out for {described(culprit)} that varies so")
    lookups = [_as_lookup(value) for value in values]
    keys = tuple(dict.fromkeys(key for lookup in lookups for key in lookup.keys))
    places = [[keys.index(key) for key in lookup.keys] for lookup in lookups]
    cost = 1 + sum(max(map(weight, lookup.rows.values())) for lookup in lookups) // 30
    rows: Rows = {}
    errors: Rows = {}
    for row in product(*map(values_of, keys)):
        spend(cost)
        given = [v.at(tuple(row[n] for n in own)) for v, own in zip(lookups, places, strict=True)]
        try:
            rows[row] = operation(*given)
        except RuleError:  # our own refusal, though it is a ValueError
            raise
        except (ArithmeticError, LookupError, ValueError) as error:
            errors[row] = type(error)
        except (TypeError, AttributeError) as error:
            if None not in given:  # a slip in the text, not a case that it overlooks
                reason = f"Python would raise {type(error).__name__}: {error}"
                raise Untranslatable(reason) from None
            errors[row] = type(error)
        weight(rows.get(row))
    for error in dict.fromkeys(errors.values()):
        raising = {row: errors.get(row) is error for row in (*rows, *errors)}
        path.raise_if(_as_test(keys, raising), error)
    if not rows:
        path.fail(next(iter(errors.values())))
    return from_rows(keys, dict.fromkeys(errors, next(iter(rows.values()))) | rows)


def _as_lookup(value: Value) -> Lookup:
    if not isinstance(value, Term):
        return value if isinstance(value, Lookup) else Lookup((), {(): value})
    keys = keys_of(value) or ()
    rows = {
        row: substitute(value, dict(zip(keys, map(number, row), strict=True))).detail
        for row in product(*map(values_of, keys))
    }
    return Lookup(keys, rows)


def from_rows(keys: tuple[Term, ...], rows: Rows) -> Value:
    """The value with these rows: a plain value, a test or a number if it can be."""
    spend(len(rows) // 4)
    if len({repr(value) for value in rows.values()}) == 1:
        return next(iter(rows.values()))
    types = {type(value) for value in rows.values()}
    if types == {bool}:
        return settled(_as_test(keys, rows))
    return settled(_as_number(keys, rows)) if types == {int} else Lookup(keys, rows)


def _by_one_key(
    keys: tuple[Term, ...], rows: Rows
) -> tuple[tuple[Term, ...], list[tuple[Term, Rows]]]:
    """The other keys, and their rows for each case of one key. The card's own come last."""
    place = min(range(len(keys)), key=lambda n: (keys[n].parts == (CARD,), keys[n].high))
    spend(len(rows) // 2)
    slices: dict[int, Rows] = {}
    for row in sorted(rows):
        slices.setdefault(row[place], {})[row[:place] + row[place + 1 :]] = rows[row]
    alike: dict[str, list[int]] = {}
    for value, own in slices.items():
        alike.setdefault(repr(own), []).append(value)
    groups = sorted(alike.values(), key=len)  # the largest needs no test
    cases = [(is_one_of(keys[place], group), slices[group[0]]) for group in groups]
    return keys[:place] + keys[place + 1 :], cases


def _by_cases(
    keys: tuple[Term, ...], rows: Rows, make: Callable[..., Value], join: Callable[..., Value]
) -> Value:
    others, (*cases, (_, last)) = _by_one_key(keys, rows)
    result = make(others, last)
    for test, own in reversed(cases):
        result = join(test, make(others, own), result)
    return result


def _as_test(keys: tuple[Term, ...], rows: Rows) -> Term:
    if len(set(rows.values())) == 1:
        return constant(next(iter(rows.values())))
    passing = frozenset(row for row, passes in rows.items() if passes)
    if len(keys) == 1:
        return is_one_of(keys[0], [value for (value,) in passing])
    if all(key.kind is Kind.SUIT for key in keys) and passing in SUIT_RELATIONS:
        return suits_related(keys[0], keys[1], frozenset((a, b) for a, b in passing))
    others, cases = _by_one_key(keys, rows)
    if not any(cases[-1][1].values()):  # mostly false, so list what passes
        return any_of(*(all_of(test, _as_test(others, own)) for test, own in cases))
    return _by_cases(keys, rows, _as_test, either)


def _as_number(keys: tuple[Term, ...], rows: Rows) -> Term:
    if len(keys) == 1:
        return table(keys[0], [rows[value,] for value in values_of(keys[0])])
    return _by_cases(keys, rows, _as_number, choose)


def as_cases(value: Value) -> Value:
    """A lookup, or a number with few values, as a choice among plain values."""
    if isinstance(value, Term) and value.kind is Kind.NUMBER and value.has_few_values:
        value = _as_lookup(value)
    return _as_either(value.keys, value.rows) if isinstance(value, Lookup) else value


def _as_either(keys: tuple[Term, ...], rows: Rows) -> Value:
    return _by_cases(keys, rows, _as_either, merge) if keys else rows[()]


def shortened(test: Term) -> Term:
    """A comparison about one rank, or about suits alone, as a test of just those."""
    keys = keys_of(test)
    if test.is_constant or keys is None or len(keys) > 2:
        return test
    if len(keys) == 2 and any(key.kind is not Kind.SUIT for key in keys):
        return test
    return _as_test(keys, _as_lookup(test).rows)
