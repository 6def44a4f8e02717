"""Lists and slices whose members come from the line: their tallies, their ends and their places."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ...language.compiler import FARTHEST_BACK
from ...language.kinds import Kind
from ...language.parser import WIDEST_WINDOW
from ...language.syntax import Window
from ...layout import LONGEST_LAYOUT
from . import arithmetic as a
from .limits import Untranslatable, spend
from .logic import all_of, any_of, either, line_holds, negate
from .paths import Path
from .simplifying import index_of, substitute
from .terms import FALSE, IT, ONE, TRUE, ZERO, Term, line_card, new_it, number, term
from .values import (
    Collection,
    Dictionary,
    Item,
    Span,
    Value,
    as_number,
    described,
    each_term,
    is_sure,
    kind_of,
    merge,
    speaks_of,
)

Items = Sequence[Item]


def whole_line() -> Collection:
    it = new_it()
    return Collection("list", (Span(TRUE, it, it),))


def items_of(value: Value) -> Items:
    """Its members, in any order if it is a set."""
    if isinstance(value, Collection):
        return value.items
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    members = value.keys if isinstance(value, Dictionary) else value
    if not isinstance(members, list | tuple | str | range | dict):
        raise Untranslatable(f"{described(value)} has no members to go through")
    spend(len(members))
    return [Item(TRUE, member) for member in members]


def in_order(value: Value) -> Items:
    items = items_of(value)
    if kind_of(value) == "set" and (len(items) > 1 or any(isinstance(i, Span) for i in items)):
        raise Untranslatable("a set has no order that Python promises", advice="Use sorted(…).")
    return items


def backwards(items: Items) -> Items:
    return [replace(i, backwards=not i.backwards) if isinstance(i, Span) else i for i in items][
        ::-1
    ]


def where(items: Items, test: Callable[[Value], Term]) -> Items:
    return [replace(item, test=all_of(item.test, test(item.value))) for item in items]


def for_card(value: Value, it: Term, card: Term) -> Value:
    """What a value that speaks of `it` says of this card."""
    return each_term(value, lambda part: substitute(part, {it: card}) if part.its else part)


def tally(name: str, span: Span, each: Term) -> Term:
    """Over the span's window, or else over the whole line, whatever the span skips."""
    if each.its != span.it.its:
        raise Untranslatable("a loop over the line cannot depend on another loop over the line")
    if any(found.operator == "place" for found in each.inputs):
        reason = "a loop over the line can ask about each card, but not about its place"
        raise Untranslatable(reason, advice="A slice such as mainline[-5:] has no such limit.")
    most = span.window.size if span.window else LONGEST_LAYOUT
    bounds = {"sum": (min(each.low, 0) * most, max(each.high, 0) * most)}
    bounds |= {"count": (0, most), "run": (0, most)}
    kind = {"any": Kind.TRUTH, "latest": Kind.CARD}.get(name, Kind.NUMBER)
    each = substitute(each, {span.it: IT})
    return term(
        name, kind, each, detail=span.window, bounds=bounds.get(name, (each.low, each.high))
    )


def _skipped(span: Span) -> list[Item]:
    """The cards of the line that the span leaves out."""
    last = [Item(line_holds(n), line_card(-n)) for n in range(1, span.skip_last + 1)]
    first = range(1, span.skip_first + 1)
    return last + [Item(line_holds(n + span.skip_last), line_card(n)) for n in first]


def _unskipped(path: Path, span: Span) -> Span:
    """The same span with no skips, if its test leaves those cards out anyway."""
    tests = (all_of(c.test, for_card(span.test, span.it, c.value)) for c in _skipped(span))
    if path.simplified(any_of(*tests)) is FALSE:
        return replace(span, skip_first=0, skip_last=0)
    return span


def exists(path: Path, items: Items) -> Term:
    return any_of(*(_span_exists(path, i) if isinstance(i, Span) else i.test for i in items))


def _span_exists(path: Path, span: Span) -> Term:
    if not speaks_of(span.test, span.it):
        return all_of(line_holds(span.skip_first + span.skip_last + 1), span.test)
    span = _unskipped(path, span)
    if span.skip_first or span.skip_last:
        return a.compare(">", count(path, [span]), ZERO)
    return tally("any", span, span.test)


def count(path: Path, items: Items) -> Term:
    return total(path, [replace(item, value=1) for item in items])


def total(path: Path, items: Items) -> Term:
    addends = []
    for item in items:
        each = path.simplified(a.choose(item.test, as_number(item.value), ZERO))
        addends.append(_span_total(path, item, each) if isinstance(item, Span) else each)
    return a.add(*addends)


def _span_total(path: Path, span: Span, each: Term) -> Term:
    if not speaks_of(each, span.it):
        skips = span.skip_first + span.skip_last
        cards = a.extreme("min", a.LENGTH, number(span.window.size)) if span.window else a.LENGTH
        if skips:
            cards = a.choose(path.simplified(line_holds(skips)), a.shifted(cards, -skips), ZERO)
        # With no card to go through, Python never works `each` out, so it may be unknown.
        known = TRUE if each.is_constant else line_holds(skips + 1)
        return a.choose(known, a.multiply(cards, each), ZERO)
    if each.operator == "if" and each.parts[1:] == (ONE, ZERO):
        whole = tally("count", span, each.parts[0])
    else:
        whole = tally("sum", span, each)
    skipped = [Item(c.test, for_card(each, span.it, c.value)) for c in _skipped(span)]
    return a.subtract(whole, total(path, skipped))


def extreme(path: Path, name: str, items: Items) -> Term:
    """The `max` or `min` of items of which there is at least one."""
    numbers = [as_number(item.value) for item in items]
    never = number(min(n.low for n in numbers) if name == "max" else max(n.high for n in numbers))
    candidates = []
    for item, value in zip(items, numbers, strict=True):
        if isinstance(item, Span) and speaks_of(value, item.it):
            item = _unskipped(path, item)
            if item.skip_first or item.skip_last:
                raise Untranslatable(f"{name} takes the whole line, or its first or last few cards")
            each = a.choose(item.test, value, never)
            value = tally("highest" if name == "max" else "lowest", item, each)
            there = line_holds(1) if len(items) > 1 else TRUE
        else:
            there = exists(path, [item])
        candidates.append(a.choose(path.simplified(there), value, never))
    return a.extreme(name, *candidates)


def _card_items(path: Path, span: Span, places: Iterable[int], others: int) -> list[Item]:
    """The span's items for these places of the line, which needs `others` cards beyond each."""
    items = []
    for place in places:
        if abs(place) > FARTHEST_BACK:
            raise Untranslatable(f"a rule can pick cards up to {FARTHEST_BACK} from either end")
        there = path.simplified(line_holds(abs(place) + others))
        if there is not FALSE:
            test, value = for_card((span.test, span.value), span.it, line_card(place))
            items.append(Item(all_of(there, test), value))
    return items


def one_by_one(path: Path, items: Items) -> Items:
    """The same members with no spans, which only a window allows."""
    single: list[Item] = []
    for item in items:
        if not isinstance(item, Span):
            single.append(Item(path.simplified(item.test), item.value))
        elif item.window:
            size = item.window.size
            places = range(-size, 0) if item.window.end == "last" else range(1, size + 1)
            single += _card_items(path, item, places[::-1] if item.backwards else places, 0)
        elif (longest := path.longest_line()) is not None:
            places = range(item.skip_first + 1, longest + 1)
            places = places[::-1] if item.backwards else places
            single += _card_items(path, item, places, item.skip_last)
        else:
            advice = "It works on a slice of fixed size, such as mainline[-3:]."
            raise Untranslatable("this cannot be done with the whole line", advice=advice)
    return [item for item in single if item.test is not FALSE]


def leading(path: Path, items: Items, wanted: int) -> Items:
    """Items with no spans whose first so many members are those of `items`."""
    found: list[Item] = []
    for item in items:
        if sum(map(is_sure, found)) >= wanted:
            break
        if not isinstance(item, Span):
            found += one_by_one(path, [item])
        elif wanted == 1 and not speaks_of(item.value, item.it):
            found.append(Item(exists(path, [item]), item.value))
        elif item.window:
            found += one_by_one(path, [item])
        elif speaks_of(item.test, item.it):
            found.append(_latest(path, item, wanted))
        elif item.backwards:
            places = range(-item.skip_last - 1, -item.skip_last - 1 - wanted, -1)
            found += _card_items(path, item, places, item.skip_first)
        else:
            places = range(item.skip_first + 1, item.skip_first + 1 + wanted)
            found += _card_items(path, item, places, item.skip_last)
    return found


def _latest(path: Path, span: Span, wanted: int) -> Item:
    if wanted > 1 or not span.backwards or _unskipped(path, replace(span, skip_first=0)).skip_last:
        raise Untranslatable("of the cards that pass a test, a rule can pick only the latest")
    card = tally("latest", span, span.test)
    return Item(exists(path, [span]), for_card(span.value, span.it, card))


def _fewer_before(items: Items, limit: int) -> list[Term]:
    """For each item, the test that fewer than `limit` members come before it."""
    fewer, tests = [FALSE] + [TRUE] * min(limit, len(items) + 1), []
    for item in items:
        tests.append(fewer[-1])
        spend(len(fewer) // 4)
        fewer[1:] = [either(item.test, fewer[n], fewer[n + 1]) for n in range(len(fewer) - 1)]
    return tests


def member_at(path: Path, items: Items, place: int) -> Item:
    """As Python counts: from 0, or back from -1. The item's test is that there is such a member."""
    if place < 0:
        items, place = backwards(items), -place - 1
    items = leading(path, items, place + 1)
    there, value = FALSE, None
    for item, early in reversed([*zip(items, _fewer_before(items, place), strict=True)]):
        # Of the items that are there and not too early, the first is the one.
        test = all_of(item.test, negate(early))
        value = item.value if there is FALSE else merge(test, item.value, value)
        there = any_of(test, there)
    return Item(there, value)


def sliced(path: Path, items: Items, start: int | None, stop: int | None) -> Items:
    start = start or 0
    if len(items) == 1 and isinstance(span := items[0], Span) and is_whole(span):
        front, back = ("last", "first") if span.backwards else ("first", "last")
        if stop is None and -WIDEST_WINDOW <= start < 0:
            return [replace(span, window=Window(back, -start, True))]
        if start == 0 and stop is not None and 0 < stop <= WIDEST_WINDOW:
            return [replace(span, window=Window(front, stop, True))]
    if start < 0 and (stop is None or stop < 0):
        items = backwards(leading(path, backwards(items), -start))
    elif start >= 0 and stop is not None and stop >= 0:
        items = leading(path, items, stop)
    elif start >= 0 and any(isinstance(item, Span) and not item.window for item in items):
        return backwards(_dropped(backwards(_dropped(items, start)), -(stop or 0)))
    items = one_by_one(path, items)

    def before(bound: int) -> list[Term]:
        if bound >= 0:
            return _fewer_before(items, bound)
        return [negate(test) for test in _fewer_before(items[::-1], -bound)][::-1]

    ends = [TRUE] * len(items) if stop is None else before(stop)
    tests = zip(items, before(start), ends, strict=True)
    return [Item(all_of(item.test, negate(early), end), item.value) for item, early, end in tests]


def is_stretch(span: Span) -> bool:
    """Whether it has a member for every card between its skips."""
    return span.test is TRUE and not span.window


def is_whole(span: Span) -> bool:
    return is_stretch(span) and not span.skip_first and not span.skip_last


def _dropped(items: Items, members: int) -> Items:
    while members and items and is_sure(items[0]):
        items, members = items[1:], members - 1
    if not members:
        return items
    span = items[0]
    if len(items) > 1 or not isinstance(span, Span) or not is_stretch(span):
        raise Untranslatable("this slice cannot be followed along a line of any length")
    if span.skip_first + span.skip_last + members > FARTHEST_BACK:
        raise Untranslatable(f"a slice leaves out at most {FARTHEST_BACK} cards")
    if span.backwards:
        return [replace(span, skip_last=span.skip_last + members)]
    return [replace(span, skip_first=span.skip_first + members)]


def aligned(path: Path, items: Items) -> Items:
    """Items of which the first is member 0, the second member 1, and so on."""
    items = one_by_one(path, items)
    if all(map(is_sure, items)):
        return items
    return [member_at(path, items, place) for place in range(len(items))]


def place_in(span: Span) -> Term:
    """Which member of a stretch its `it` gives, from 0."""
    if span.backwards:
        return a.subtract(a.shifted(a.LENGTH, -1 - span.skip_last), index_of(span.it))
    return a.shifted(index_of(span.it), -span.skip_first)
