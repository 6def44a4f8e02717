"""What a Python expression comes to, while the card and the line are left open.

A value that is the same in every play is plain: an ordinary number, text, list or the like, which
is never changed in place. Any other is a `Term` or one of the classes here.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from ...errors import RuleError
from ...language.kinds import Kind
from ...language.syntax import Window
from .arithmetic import choose
from .limits import LARGEST_NUMBER, MOST_ITEMS, Untranslatable, spend
from .logic import constant, either
from .terms import ONE, TRUE, ZERO, Term, number

Value: TypeAlias = Any


@dataclass(frozen=True, eq=False)
class Open:
    """A value that is not plain."""


@dataclass(frozen=True, eq=False)
class Lookup(Open):
    """A plain value for each combination of the keys' values, such as the name of a suit."""

    keys: tuple[Term, ...]
    rows: dict[tuple[int, ...], Value]

    def at(self, row: tuple[int, ...]) -> Value:
        """A key's bounds may be wider than its values, so any answer will do for another row."""
        return self.rows[row] if row in self.rows else next(iter(self.rows.values()))


@dataclass(frozen=True, eq=False)
class Either(Open):
    test: Term
    yes: Value
    no: Value


@dataclass(frozen=True, eq=False)
class Quotient(Open):
    """The result of `/`, such as an average. `below` is positive."""

    above: Term
    below: Term
    rounded_twice: bool = False  # it has been added to, so it may be a little off in Python


@dataclass(frozen=True, eq=False)
class Item(Open):
    """A member of a collection, which is there only if the test holds."""

    test: Term
    value: Value


@dataclass(frozen=True, eq=False)
class Span(Item):
    """An item for each card of a stretch of the line. The test and the value speak of `it`."""

    it: Term
    skip_first: int = 0
    skip_last: int = 0
    window: Window | None = None  # a span with a window skips nothing
    backwards: bool = False


@dataclass(frozen=True, eq=False)
class Collection(Open):
    kind: str  # list, tuple, set, range, iterator or view. A set's items may repeat
    items: tuple[Item, ...]


@dataclass(frozen=True, eq=False)
class Dictionary(Open):
    keys: tuple[Value, ...]  # all plain
    values: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Function(Open):
    call: Callable[..., Value]


def is_plain(value: Value) -> bool:
    return not isinstance(value, Term | Open)


def is_a(value: Value, kind: Kind) -> bool:
    return isinstance(value, Term) and value.kind is kind


def is_truth(value: Value) -> bool:
    return isinstance(value, bool) or is_a(value, Kind.TRUTH)


def is_number(value: Value) -> bool:
    """Whether it is a whole number in every case. True and False count, as they do in Python."""
    spend()
    if isinstance(value, Either):
        return is_number(value.yes) and is_number(value.no)
    return isinstance(value, int) or is_a(value, Kind.NUMBER) or is_a(value, Kind.TRUTH)


def as_number(value: Value) -> Term:
    if isinstance(value, Either):
        return choose(value.test, as_number(value.yes), as_number(value.no))
    if not is_number(value):
        raise Untranslatable(f"a whole number is needed here, not {described(value)}")
    if is_a(value, Kind.TRUTH):
        return choose(value, ONE, ZERO)
    return value if isinstance(value, Term) else number(value)


def settled(value: Term) -> Value:
    """The term, or its plain value if it has only one."""
    return value.detail if value.is_constant else value


def merge(test: Term, yes: Value, no: Value) -> Value:
    """One value if the test holds, and the other if not."""
    if test.is_constant or yes is no:
        return yes if test is TRUE else no
    if (
        is_plain(yes)
        and type(yes) is type(no)
        and weight(yes) == weight(no)
        and repr(yes) == repr(no)
    ):
        return yes
    if is_truth(yes) and is_truth(no):
        return settled(either(test, *(constant(v) if is_plain(v) else v for v in (yes, no))))
    if any(is_a(side, Kind.NUMBER) for side in (yes, no)) and is_int(yes) and is_int(no):
        return settled(choose(test, as_number(yes), as_number(no)))
    return Either(test, yes, no)


def is_int(value: Value) -> bool:
    return all(type(case) is int or is_a(case, Kind.NUMBER) for case in cases_of(value))


def cases_of(value: Value) -> list[Value]:
    spend()
    return [*cases_of(value.yes), *cases_of(value.no)] if isinstance(value, Either) else [value]


def each_case(value: Value, change: Callable[[Value], Value]) -> Value:
    spend()
    if isinstance(value, Either):
        return merge(value.test, each_case(value.yes, change), each_case(value.no, change))
    return change(value)


def each_term(value: Value, change: Callable[[Term], Term]) -> Value:
    """The value, with a change made to every term in it."""
    spend()
    if isinstance(value, Term):
        return change(value)
    if isinstance(value, tuple) and not isinstance(value, Window):
        return tuple(each_term(member, change) for member in value)
    if isinstance(value, Open):
        return replace(value, **{name: each_term(v, change) for name, v in vars(value).items()})
    return value


def speaks_of(value: Value, it: Term) -> bool:
    terms: list[Term] = []
    each_term(value, lambda found: terms.append(found) or found)
    return any(it.detail in found.its for found in terms)


def weight(value: Value) -> int:
    """How much there is of a plain value. One that is too large to work with is refused."""
    spend()
    if isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
        raise RuleError("this number is too large to be exact")
    if isinstance(value, str | range):
        if len(value) > MOST_ITEMS:
            raise RuleError(f"a text or a range holds at most {MOST_ITEMS:,} items")
        return 1 + len(value) // 10
    if isinstance(value, dict):
        return weight([*value.items()])
    if isinstance(value, list | tuple | set | frozenset):
        return 1 + sum(map(weight, value))
    if isinstance(value, int | float | None):
        return 1
    raise Untranslatable(f"a rule has no use for {type(value).__name__} values")


def collection(kind: str, items: Iterable[Item]) -> Value:
    """A plain list, tuple or set if it can be one."""
    kept = tuple(item for item in items if not item.test.is_constant or item.test is TRUE)
    spend(len(kept) // 4)
    if kind == "set" and not all(is_hashable(item.value) for item in kept):
        raise Untranslatable("a set cannot hold a list, a set or a dictionary")
    make = {"list": list, "tuple": tuple, "set": set}.get(kind)
    if not make or not all(is_sure(item) and is_plain(item.value) for item in kept):
        return Collection(kind, kept)
    members = [item.value for item in kept]
    weight(members)
    return make(members)


def is_hashable(value: Value) -> bool:
    spend()
    match value:
        case Either():
            return all(map(is_hashable, cases_of(value)))
        case Lookup(_, rows):
            return all(map(is_hashable, rows.values()))
        case Collection("tuple", items):
            return all(is_hashable(item.value) for item in items)
        case tuple():
            return all(map(is_hashable, value))
        case _:
            return kind_of(value) not in ("list", "set", "dict")


def dictionary(entries: Iterable[tuple[Value, Value]]) -> Value:
    made: dict[Value, Value] = {}
    for key, value in entries:
        if not is_plain(key):
            raise Untranslatable("the keys of a dictionary cannot depend on the cards")
        collection("set", [Item(TRUE, key)])  # what a set cannot hold is no key either
        made[key] = value
    if not all(map(is_plain, made.values())):
        return Dictionary((*made,), (*made.values(),))
    weight(made)
    return made


def is_sure(item: Item) -> bool:
    """Whether it is exactly one member."""
    return item.test is TRUE and not isinstance(item, Span)


def kind_of(value: Value) -> str:
    """The name of its type in Python, as far as that tells values apart."""
    if isinstance(value, Collection):
        return value.kind
    if isinstance(value, Term):
        return {Kind.CARD: "card", Kind.TRUTH: "bool"}.get(value.kind, "int")
    if isinstance(value, Lookup):
        return kind_of(next(iter(value.rows.values())))
    name = type(value).__name__.lower()
    return {"frozenset": "set", "dictionary": "dict", "quotient": "float"}.get(name, name)


def described(value: Value) -> str:
    names = {"str": "a text", "int": "a number", "bool": "a truth value", "nonetype": "None"}
    names |= {"dict": "a dictionary", "float": "a fraction", "iterator": "an iterator"}
    kind = kind_of(cases_of(value)[0])
    return names.get(kind, f"a {kind}")
