"""Truth, equality, order and membership, as Python has them."""

import operator
from fractions import Fraction

from ...language.kinds import Kind
from .arithmetic import COMPARISONS, compare, multiply
from .limits import Untranslatable, spend
from .logic import all_of, any_of, constant, either, negate, same_card
from .paths import Path
from .sequences import Items, aligned, exists, items_of, one_by_one, where
from .tables import as_cases, can_tabulate, from_rows, shortened, tabulate
from .terms import FALSE, ONE, TRUE, ZERO, Term, number
from .values import (
    Collection,
    Dictionary,
    Either,
    Item,
    Lookup,
    Quotient,
    Span,
    Value,
    as_number,
    cases_of,
    is_a,
    is_hashable,
    is_number,
    is_plain,
    is_truth,
    kind_of,
)

_FINEST_FRACTION = 1000  # as a denominator


def truth(path: Path, value: Value) -> Term:
    """Python's `bool(value)`."""
    spend()
    match value:
        case Either(test, yes, no):
            return either(test, truth(path, yes), truth(path, no))
        case Term(kind=Kind.TRUTH):
            return value
        case Term(kind=Kind.NUMBER):
            return shortened(compare("!=", value, ZERO))
        case Quotient(above):
            return truth(path, above)
        case Lookup(keys, rows):
            return truth(path, from_rows(keys, {row: bool(v) for row, v in rows.items()}))
        case Collection(kind, items) if kind != "iterator":
            return exists(path, items)
        case _:
            return constant(value) if is_plain(value) else TRUE


def compared(path: Path, sign: str, a: Value, b: Value) -> Term:
    if sign in ("==", "!=") and is_truth(a) and is_truth(b):
        a, b = truth(path, a), truth(path, b)
        return either(a, b, negate(b)) if sign == "==" else either(a, negate(b), b)
    if is_number(a) and is_number(b) and not all(map(is_plain, cases_of(a) + cases_of(b))):
        return shortened(compare(sign, as_number(a), as_number(b)))
    if isinstance(a, Either) or isinstance(b, Either):
        return truth(path, path.spread(lambda a, b: compared(path, sign, a, b), a, b))
    if can_tabulate(a, b):
        return truth(path, tabulate(path, COMPARISONS[sign], a, b))
    if isinstance(a, Lookup):
        return compared(path, sign, as_cases(a), b)
    if isinstance(b, Lookup):
        return compared(path, sign, a, as_cases(b))
    kinds = {kind_of(a), kind_of(b)}
    if kinds <= {"float", "int", "bool"}:
        return _fractions_compared(path, sign, a, b)
    if sign in ("==", "!="):
        return _equal(path, a, b) if sign == "==" else negate(_equal(path, a, b))
    if kinds == {"set"}:
        small, large = (a, b) if "<" in sign else (b, a)
        proper = TRUE if "=" in sign else negate(is_subset(path, large, small))
        return all_of(is_subset(path, small, large), proper)
    if kinds in ({"tuple"}, {"list"}):
        return _in_word_order(path, sign, aligned(path, items_of(a)), aligned(path, items_of(b)))
    return path.refuse("compare", a, b)


def _fractions_compared(path: Path, sign: str, a: Value, b: Value) -> Term:
    """Division rounds correctly, so quotients of small numbers compare as exact fractions do."""
    x, y = _as_quotient(a), _as_quotient(b)
    if x and y and not any(p.rounded_twice and q.below is not ONE for p, q in ((x, y), (y, x))):
        return shortened(compare(sign, multiply(x.above, y.below), multiply(y.above, x.below)))
    return truth(path, tabulate(path, COMPARISONS[sign], as_floats(path, a), as_floats(path, b)))


def _as_quotient(value: Value) -> Quotient | None:
    if isinstance(value, float):
        near = Fraction(value).limit_denominator(_FINEST_FRACTION)
        exact = Quotient(number(near.numerator), number(near.denominator))
        return exact if float(near) == value else None
    return value if isinstance(value, Quotient) else Quotient(as_number(value), ONE)


def as_floats(path: Path, value: Value) -> Value:
    """A quotient as a table of the floats that Python would have. Other values stay as they are."""
    if not isinstance(value, Quotient):
        return value
    if value.rounded_twice:
        raise Untranslatable("Python's rounding could matter here", advice="Use whole numbers.")
    return tabulate(path, operator.truediv, value.above, value.below)


def _equal(path: Path, a: Value, b: Value) -> Term:
    kind = kind_of(a)
    if {kind, kind_of(b)} & {"iterator", "view", "range", "function"}:
        raise Untranslatable("make a list of this before comparing it")
    if kind != kind_of(b):
        return FALSE
    if kind == "card":
        return same_card(a, b)
    if kind == "set":
        return all_of(is_subset(path, a, b), is_subset(path, b, a))
    if kind not in ("list", "tuple"):
        path.refuse("compare", a, b)
    if not items_of(a) or not items_of(b):
        return negate(exists(path, [*items_of(a), *items_of(b)]))
    pairs = _side_by_side(aligned(path, items_of(a)), aligned(path, items_of(b)))
    alike = []
    for x, y in pairs:
        both = all_of(x.test, y.test)
        same = FALSE if both is FALSE else compared(path, "==", x.value, y.value)
        alike.append(either(both, same, negate(any_of(x.test, y.test))))
    return all_of(*alike)


def _side_by_side(a: Items, b: Items) -> list[tuple[Item, Item]]:
    gap = [Item(FALSE, None)] * max(len(a), len(b))
    return [*zip([*a, *gap], [*b, *gap], strict=False)][: len(gap)]


def _in_word_order(path: Path, sign: str, a: Items, b: Items) -> Term:
    """Lists compare by the first members that differ."""
    if any(item.test is not TRUE for item in (*a, *b)):
        raise Untranslatable("only lists of a fixed length can be put in order")
    if not a or not b:
        return constant(COMPARISONS[sign](len(a), len(b)))
    return truth(
        path,
        path.branch(
            compared(path, "==", a[0].value, b[0].value),
            lambda: _in_word_order(path, sign, a[1:], b[1:]),
            lambda: compared(path, sign, a[0].value, b[0].value),
        ),
    )


def identical(path: Path, a: Value, b: Value) -> Term:
    """Python's `is`, which has a sure meaning only beside None, True and False."""
    if is_plain(a) and not is_plain(b):
        a, b = b, a
    if not (b is None or isinstance(b, bool)):
        raise Untranslatable(
            "in Python, is goes only with None, True and False", advice="Write ==."
        )

    def test(case: Value) -> Value:
        if isinstance(case, Lookup):
            return tabulate(path, operator.is_, case, b)
        if b is not None and is_a(case, Kind.NUMBER):
            raise Untranslatable(f"a number is never {b} in Python", advice="Write ==.")
        return compared(path, "==", case, b) if is_truth(case) and b is not None else case is b

    return truth(path, path.spread(test, a))


def equal_to(path: Path, items: Items, wanted: Value) -> Items:
    return where(items, lambda member: compared(path, "==", member, wanted))


def contains(path: Path, whole: Value, part: Value) -> Term:
    if isinstance(whole, Either) or isinstance(part, Either):
        return truth(path, path.spread(lambda w, p: contains(path, w, p), whole, part))
    if can_tabulate(whole, part):
        return truth(path, tabulate(path, operator.contains, whole, part))
    if isinstance(whole, Lookup):
        return contains(path, as_cases(whole), part)
    if whole is None:
        path.fail(TypeError)
    unhashable = kind_of(whole) in ("set", "dict") and not is_hashable(part)
    if unhashable or isinstance(whole, str):
        path.refuse("search with", whole, part)
    items = items_of(whole)
    if isinstance(whole, Collection | Dictionary):
        return exists(path, equal_to(path, items, part))
    return any_of(*(compared(path, "==", part, item.value) for item in items))


def distinct(path: Path, items: Items) -> Items:
    """The members of a set, each once, and with no spans."""
    single: list[Item] = []
    for item in items:
        if isinstance(item, Span) and not item.window:
            for value in _possible_values(item.value):
                single.append(Item(exists(path, equal_to(path, [item], value)), value))
        else:
            single += one_by_one(path, [item])
    return [
        Item(
            all_of(item.test, negate(exists(path, equal_to(path, single[:n], item.value)))),
            item.value,
        )
        for n, item in enumerate(single)
    ]


def _possible_values(value: Value) -> list[Value]:
    cases = [plain for case in cases_of(value) for plain in cases_of(as_cases(case))]
    cases = [p for case in cases for p in ((False, True) if is_a(case, Kind.TRUTH) else (case,))]
    if not all(map(is_plain, cases)):
        raise Untranslatable("a set made of the whole line can be listed only by ranks or suits")
    return [*{repr(case): case for case in cases}.values()]


def is_subset(path: Path, small: Value, large: Value) -> Term:
    items = items_of(small)
    if any(isinstance(item, Span) for item in items_of(large)):
        items = distinct(path, items)
    return negate(exists(path, where(items, lambda member: negate(contains(path, large, member)))))
