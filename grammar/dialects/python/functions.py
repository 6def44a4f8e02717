"""The built-in functions, and those of `math`. Each takes the path, then Python's arguments."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce, wraps
from inspect import signature

from . import arithmetic as a
from . import sequences
from .comparisons import as_floats, compared, distinct, truth
from .limits import Untranslatable, spend
from .logic import all_of, any_of, negate
from .operators import operate
from .paths import Path
from .sequences import Items, aligned, exists, in_order, items_of, one_by_one
from .subscripts import entries_of, range_of
from .tables import as_cases, can_tabulate, tabulate
from .terms import FALSE, TRUE, ZERO, Term
from .values import (
    Either,
    Function,
    Item,
    Lookup,
    Quotient,
    Span,
    Value,
    as_number,
    collection,
    dictionary,
    is_int,
    is_number,
    is_plain,
    is_sure,
    kind_of,
    merge,
    settled,
)

_ABSENT = object()
_MOST_SORTED = 5


def library_function(path: Path, function: Callable[..., Value], *given: Value) -> Function:
    """One of ours as a value, which checks its arguments and takes them case by case."""

    def call(*values: Value, **options: Value) -> Value:
        spend(10)
        try:
            signature(function).bind(path, *given, *values, **options)
        except TypeError:
            raise Untranslatable("these arguments are not supported here") from None
        values = tuple(settled(as_number(v)) if _is_int_by_cases(v) else v for v in values)
        return path.spread(partial(function, path, *given, **options), *values)

    return Function(call)


def _is_int_by_cases(value: Value) -> bool:
    return isinstance(value, Either) and is_int(value)


def members(path: Path, whole: Value, ordered: bool = True) -> Items:
    """Its members, with those of a set each once."""
    if whole is None:
        path.fail(TypeError)
    if ordered:
        return in_order(whole)
    repeats = kind_of(whole) == "set" and not is_plain(whole)
    return distinct(path, items_of(whole)) if repeats else items_of(whole)


def _on_cases(function: Callable[..., Value]) -> Callable[..., Value]:
    """For a function of collections, which takes no lookups."""

    @wraps(function)
    def call(path: Path, /, *arguments: Value, **options: Value) -> Value:
        if any(isinstance(argument, Lookup) for argument in arguments):
            cases = (as_cases(v) if isinstance(v, Lookup) else v for v in arguments)
            return path.spread(partial(function, path, **options), *cases)
        return function(path, *arguments, **options)

    return call


def _len(path: Path, whole: Value, /) -> Value:
    if can_tabulate(whole):
        return tabulate(path, len, whole)
    if kind_of(whole) == "iterator":
        path.refuse("take the length of", whole)
    return settled(sequences.count(path, members(path, whole, ordered=False)))


def _abs(path: Path, value: Value, /) -> Value:
    if isinstance(value, Quotient):
        return replace(value, above=a.absolute(value.above))
    return settled(a.absolute(as_number(value))) if is_number(value) else tabulate(path, abs, value)


def _rounding(plain: Callable[..., Value], path: Path, value: Value, /) -> Value:
    """`int`, `floor` and `ceil`."""
    if isinstance(value, Quotient) and plain is math.ceil:
        return settled(a.subtract(ZERO, a.divide(a.subtract(ZERO, value.above), value.below)))
    if isinstance(value, Quotient) and (plain is math.floor or value.above.low >= 0):
        return settled(a.divide(value.above, value.below))
    return settled(as_number(value)) if is_number(value) else _tabulated(plain, path, value)


def _tabulated(plain: Callable[..., Value], path: Path, value: Value, /) -> Value:
    return tabulate(path, plain, as_floats(path, value))


def _gcd(path: Path, first: Value, /, *others: Value) -> Value:
    return settled(reduce(a.gcd, map(as_number, others), a.absolute(as_number(first))))


def _divmod(path: Path, x: Value, y: Value, /) -> Value:
    return as_tuple(operate(path, "//", x, y), operate(path, "%", x, y))


def as_tuple(*values: Value) -> Value:
    return collection("tuple", [Item(TRUE, value) for value in values])


def _any(path: Path, whole: Value, /) -> Value:
    items = members(path, whole, ordered=kind_of(whole) != "set")
    return settled(exists(path, sequences.where(items, partial(truth, path))))


def _all(path: Path, whole: Value, /) -> Value:
    items = members(path, whole, ordered=kind_of(whole) != "set")
    return settled(negate(exists(path, sequences.where(items, lambda v: negate(truth(path, v))))))


def _sum(path: Path, whole: Value, /, start: Value = 0) -> Value:
    return operate(path, "+", start, settled(sequences.total(path, members(path, whole, False))))


def _extreme(
    name: str,
    path: Path,
    first: Value,
    /,
    *others: Value,
    key: Value = None,
    default: Value = _ABSENT,
) -> Value:
    if others:
        items = [Item(TRUE, value) for value in (first, *others)]
    elif first is None:
        path.fail(TypeError)
    else:
        items = items_of(first) if key is None else in_order(first)

    def best() -> Value:
        if key is None and all(is_number(item.value) for item in items):
            return settled(sequences.extreme(path, name, items))
        return _best(path, ">" if name == "max" else "<", one_by_one(path, items), key)

    def fallback() -> Value:
        return path.fail(ValueError) if default is _ABSENT else default

    return path.branch(exists(path, items), best, fallback)


def _score(path: Path, key: Value, item: Item) -> Value:
    if key is None:
        return item.value
    if not isinstance(key, Function):
        path.refuse("sort by", key)
    with path.assuming(item.test):
        return key.call(item.value)


def _best(path: Path, sign: str, items: Items, key: Value) -> Value:
    """The first member that no later one beats."""
    found, best, record = FALSE, None, None
    for item in items:
        score = _score(path, key, item)
        if found is FALSE:
            best, record = item.value, score
        else:
            beats = partial(compared, path, sign, score, record)
            better = truth(path, path.branch(all_of(item.test, found), beats, lambda: False))
            takes = any_of(negate(found), better)
            best, record = merge(takes, item.value, best), merge(takes, score, record)
        found = any_of(found, item.test)
    return best


def _sorted(path: Path, whole: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    items = one_by_one(path, members(path, whole, ordered=key is not None))
    scores = [_score(path, key, item) for item in items]
    if not is_plain(reverse):
        raise Untranslatable("the direction of a sort cannot depend on the cards")
    if all(map(is_plain, scores)):
        by_score = partial(sorted, range(len(items)), reverse=bool(reverse))
        order = tabulate(path, lambda scores: by_score(key=scores.__getitem__), scores)
        return collection("list", [items[place] for place in order])
    if key is not None or len(items) > _MOST_SORTED or not all(map(is_sure, items)):
        raise Untranslatable(f"sorted takes a fixed count of numbers, {_MOST_SORTED} at most")
    rising: list[Term] = []
    for value in map(as_number, scores):  # an insertion sort
        for place, other in enumerate(rising):
            rising[place], value = a.extreme("min", other, value), a.extreme("max", other, value)
        rising.append(value)
    return collection("list", [Item(TRUE, settled(v)) for v in rising[:: -1 if reverse else 1]])


def _collected(kind: str, path: Path, whole: Value = (), /) -> Value:
    as_set = kind == "set" == kind_of(whole)
    return collection(kind, items_of(whole) if as_set else members(path, whole))


def _dict(path: Path, pairs: Value = (), /, **entries: Value) -> Value:
    if kind_of(pairs) == "dict":
        return dictionary([*entries_of(pairs), *entries.items()])
    rows = [fixed_members(path, pair) for pair in fixed_members(path, pairs)]
    if any(len(row) != 2 for row in rows):
        raise Untranslatable("a dictionary is made of pairs")
    return dictionary([*((key, value) for key, value in rows), *entries.items()])


def fixed_members(path: Path, whole: Value) -> list[Value]:
    items = one_by_one(path, members(path, whole))
    if not all(map(is_sure, items)):
        raise Untranslatable("this needs a list whose length does not depend on the cards")
    return [item.value for item in items]


def _reversed(path: Path, whole: Value, /) -> Value:
    if kind_of(whole) in ("iterator", "set"):
        path.refuse("reverse", whole)
    return collection("iterator", sequences.backwards(members(path, whole)))


def _enumerate(path: Path, whole: Value, /, start: Value = 0) -> Value:
    items, first = members(path, whole), as_number(start)
    if len(items) == 1 and isinstance(span := items[0], Span) and sequences.is_stretch(span):
        value = as_tuple(a.add(sequences.place_in(span), first), span.value)
        return collection("iterator", [replace(span, value=value)])
    numbered = enumerate(aligned(path, items))
    pairs = (Item(i.test, as_tuple(settled(a.shifted(first, n)), i.value)) for n, i in numbered)
    return collection("iterator", pairs)


def _zip(path: Path, /, *wholes: Value) -> Value:
    lists = [members(path, whole) for whole in wholes]
    bounded = [i for i in lists if not any(isinstance(s, Span) and not s.window for s in i)]
    if bounded and len(bounded) < len(lists):  # the shortest decides how much of the line matters
        most = min(len(one_by_one(path, items)) for items in bounded)
        lists = [sequences.sliced(path, items, 0, most) for items in lists]
    rows = zip(*(aligned(path, items) for items in lists), strict=False)
    items = (Item(all_of(*(i.test for i in r)), as_tuple(*(i.value for i in r))) for r in rows)
    return collection("iterator", items)


_OF_COLLECTIONS: dict[str, Callable[..., Value]] = {
    "any": _any,
    "all": _all,
    "sum": _sum,
    "sorted": _sorted,
    "dict": _dict,
    "reversed": _reversed,
    "enumerate": _enumerate,
    "zip": _zip,
    "frozenset": partial(_collected, "set"),
    **{kind: partial(_collected, kind) for kind in ("list", "tuple", "set")},
    **{name: partial(_extreme, name) for name in ("max", "min")},
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _on_cases(function) for name, function in _OF_COLLECTIONS.items()},
    "len": _len,
    "abs": _abs,
    "range": range_of,
    "divmod": _divmod,
    "bool": lambda path, value=False, /: settled(truth(path, value)),
    "pow": lambda path, base, power, /: operate(path, "**", base, power),
    "int": partial(_rounding, int),
    **{plain.__name__: partial(_tabulated, plain) for plain in (str, float, round, bin, ord, chr)},
}
MATH: dict[str, Callable[..., Value]] = {
    "gcd": _gcd,
    **{plain.__name__: partial(_rounding, plain) for plain in (math.floor, math.ceil, math.trunc)},
    **{f.__name__: partial(_tabulated, f) for f in (math.sqrt, math.isqrt, math.log2, math.fabs)},
}
