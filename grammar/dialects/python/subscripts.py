"""Python's `whole[key]`, `whole[start:stop]` and `range`."""

from collections.abc import Callable, Iterable

from . import arithmetic as a
from .comparisons import compared
from .limits import MOST_VALUES, Untranslatable
from .logic import among, negate
from .paths import Path
from .sequences import (
    Items,
    backwards,
    count,
    for_card,
    is_whole,
    items_of,
    member_at,
    one_by_one,
    sliced,
)
from .simplifying import index_of, substitute
from .tables import as_cases, can_tabulate, tabulate
from .terms import POSITION, TRUE, ZERO, Term, new_it, number
from .values import (
    Collection,
    Dictionary,
    Either,
    Item,
    Lookup,
    Span,
    Value,
    as_number,
    collection,
    is_hashable,
    is_number,
    is_plain,
    is_sure,
    kind_of,
    settled,
)

_PAST_THE_END = object()


def first_match(
    path: Path, cases: Iterable[tuple[Term, Value]], otherwise: Callable[[], Value]
) -> Value:
    """The value of the first case whose test holds."""
    rest = iter(cases)
    for test, value in rest:
        if not test.is_constant:
            return path.branch(test, lambda v=value: v, lambda: first_match(path, rest, otherwise))
        if test is TRUE:
            return value
    return otherwise()


def entries_of(whole: Value) -> list[tuple[Value, Value]]:
    if isinstance(whole, Dictionary):
        return [*zip(whole.keys, whole.values, strict=True)]
    return [*whole.items()]


def entry(path: Path, whole: Value, key: Value, otherwise: Callable[[], Value]) -> Value:
    if not is_hashable(key):
        path.refuse("look up with", whole, key)
    cases = ((compared(path, "==", key, own), value) for own, value in entries_of(whole))
    return first_match(path, cases, otherwise)


def subscript(path: Path, whole: Value, key: Value) -> Value:
    if isinstance(whole, Either) or isinstance(key, Either):
        return path.spread(lambda whole, key: subscript(path, whole, key), whole, key)
    if can_tabulate(whole, key):
        return tabulate(path, lambda whole, key: whole[key], whole, key)
    if isinstance(whole, Lookup):
        return subscript(path, as_cases(whole), key)
    if kind_of(whole) == "dict":
        return entry(path, whole, key, lambda: path.fail(KeyError))
    if isinstance(key, Lookup):
        return subscript(path, whole, as_cases(key))
    if kind_of(whole) not in ("list", "tuple", "str", "range") or not is_number(key):
        path.refuse("use […] with", whole, key)
    items, place = items_of(whole), as_number(key)
    if (found := _card_of_a_loop(items, place)) is not None:
        return found.value
    return path.spread(lambda at: _member(path, items, at), _plain_places(path, items, place))


def _card_of_a_loop(items: Items, place: Term) -> Item | None:
    """`mainline[i]`, inside a loop in which `i` runs over the line's places."""
    its = [found.parts[0] for found in place.inputs if found.operator == "place"]
    if not its:
        return None
    span, index = items[0] if len(items) == 1 else None, index_of(its[0])
    if not isinstance(span, Span) or not is_whole(span) or span.backwards:
        raise Untranslatable("a loop over the line's places can look only into the line itself")
    if a.subtract(index, place) not in (ZERO, a.LENGTH):
        reason = "a loop over the line can look at each card, but not at its neighbours"
        raise Untranslatable(reason, advice="A slice such as mainline[-5:] has no such limit.")
    return Item(TRUE, for_card(span.value, span.it, its[0]))


def _member(path: Path, items: Items, place: Value) -> Value:
    if place is _PAST_THE_END:
        path.fail(IndexError)
    found = member_at(path, items, place)
    path.raise_if(negate(found.test), IndexError)
    return found.value


def _split(value: Value) -> Value:
    """`max(0, len(mainline) - 3)` as its two cases, which are each easier to follow."""
    if isinstance(value, Term) and not value.has_few_values:
        if value.operator == "if":
            return Either(value.parts[0], *(_split(settled(case)) for case in value.parts[1:]))
        if value.operator in ("max", "min") and len(value.parts) == 2:
            test = a.compare(">=" if value.operator == "max" else "<=", *value.parts)
            return Either(test, *(_split(settled(case)) for case in value.parts))
    return value


def _plain_places(path: Path, items: Items, place: Value) -> Value:
    """An index as cases of plain ones, which may count from the other end."""
    place = _split(place)
    if isinstance(place, Either):
        return path.spread(lambda case: _plain_places(path, items, case), place)
    if place is None or (place := as_number(place)).has_few_values:
        return as_cases(place)
    length = count(path, items)
    from_end = a.subtract(_without_rounding(place), length)
    if from_end.has_few_values:
        return path.spread(lambda back: _from_the_end(path, length, back), as_cases(from_end))
    if length.is_constant and length.detail < MOST_VALUES:
        places = range(-length.detail, length.detail)
        cases = [(a.compare("==", place, number(n)), n) for n in places]
        cases.append((a.compare("<", place, number(0)), -length.detail - 1))
        return first_match(path, cases, lambda: length.detail)
    if place.inputs == (POSITION,) and (longest := path.longest_line()) is not None:
        values = {n: substitute(place, {POSITION: number(n)}).detail for n in range(1, longest + 2)}
        cases = [(among(POSITION, [n]), value) for n, value in values.items()]
        return first_match(path, cases[:-1], lambda: cases[-1][1])
    raise Untranslatable("a rule can pick a card only by counting a few from an end of the line")


def _without_rounding(place: Term) -> Term:
    """`n // 3 * 3` as `n - n % 3`, which shows that it stays near `n`."""
    factors, offset = a.summands(place)
    addends = []
    for part, factor in factors.items():
        by = part.parts[1].detail if part.operator == "div" and part.parts[1].is_constant else 0
        if by > 0 and factor % by == 0:
            part, factor = a.subtract(part.parts[0], a.modulo(*part.parts)), factor // by
        addends.append((part, factor))
    return a.weighted_sum(*addends, offset=offset)


def _from_the_end(path: Path, length: Term, back: int) -> Value:
    """The index `length + back`. If that is negative, Python counts from the end once more."""
    if back >= 0:
        return _PAST_THE_END
    short = ((a.compare("==", length, number(n)), n + back) for n in range(1, -back))
    return first_match(path, short, lambda: back)


def slice_of(path: Path, whole: Value, start: Value, stop: Value, step: Value) -> Value:
    if isinstance(whole, Either):
        return path.spread(lambda case: slice_of(path, case, start, stop, step), whole)
    if can_tabulate(whole, start, stop, step):
        return tabulate(path, lambda whole, *ends: whole[slice(*ends)], whole, start, stop, step)
    if isinstance(whole, Lookup):
        return slice_of(path, as_cases(whole), start, stop, step)
    if (kind := kind_of(whole)) not in ("list", "tuple", "range"):
        path.refuse("slice", whole)
    items = items_of(whole)

    def cut(start: Value, stop: Value) -> Value:
        if start is _PAST_THE_END:
            return collection(kind, [])
        return collection(kind, sliced(path, items, start, None if stop is _PAST_THE_END else stop))

    if step in (None, 1):
        return path.spread(cut, *(_plain_places(path, items, end) for end in (start, stop)))
    if step == -1 and all(end is None or isinstance(end, int) for end in (start, stop)):
        start, stop = (None if end is None else -end - 1 for end in (start, stop))
        return collection(kind, sliced(path, backwards(items), start, stop))
    items = one_by_one(path, items)
    if not all(map(is_sure, items)) or not all(map(is_plain, (start, stop, step))):
        raise Untranslatable("a slice with a step needs a list of fixed length")
    places = tabulate(path, lambda *ends: range(len(items))[slice(*ends)], start, stop, step)
    return collection(kind, [items[place] for place in places])


def range_of(path: Path, first: Value, stop: Value = None, step: Value = 1, /) -> Value:
    ends = (0, first) if stop is None else (first, stop)
    return path.spread(lambda *cases: _range(path, *cases), *map(_split, ends), as_cases(step))


def _range(path: Path, start: Value, stop: Value, step: Value) -> Value:
    if all(map(is_plain, (start, stop, step))):
        return tabulate(path, range, start, stop, step)
    start, stop = as_number(start), as_number(stop)
    if not isinstance(step, int) or step == 0:
        raise Untranslatable("the step of this range must be a fixed number other than 0")
    reach = a.subtract(stop, start) if step > 0 else a.subtract(start, stop)
    if reach.high < MOST_VALUES:
        gaps = range(0, reach.high, abs(step))
        tests = (a.compare(">", reach, number(gap)) for gap in gaps)
        values = (settled(a.shifted(start, n * step)) for n in range(len(gaps)))
        return Collection("range", (*map(Item, tests, values),))
    if step == -1:
        forwards = _range(path, a.shifted(stop, 1), a.shifted(start, 1), 1)
        return Collection("range", (*backwards(items_of(forwards)),))
    beyond, it = a.subtract(stop, a.LENGTH), new_it()
    if step == 1 and start.is_constant and beyond.is_constant:
        if start.detail >= 0 and beyond.detail <= 0:
            return Collection(
                "range", (Span(TRUE, index_of(it), it, start.detail, -beyond.detail),)
            )
        if start.detail >= 1 and beyond.detail == 1:  # as for mainline[-i]
            from_end = a.subtract(a.LENGTH, index_of(it))
            span = Span(TRUE, from_end, it, skip_last=start.detail - 1, backwards=True)
            return Collection("range", (span,))
    raise Untranslatable("a range must be short, or run over the places of the line")
