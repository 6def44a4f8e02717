"""What follows a dot: the attributes of both benchmarks' cards, and the methods that only read."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from ....support.errors import did_you_mean, quoted
from ...cards import RANKS, SUITS, Card
from .arithmetic import compare
from .comparisons import equal_to, is_subset
from .functions import FUNCTIONS, as_tuple, fixed_members, library_function
from .limits import Untranslatable
from .logic import negate
from .operators import on_sets
from .paths import Path
from .sequences import aligned, count, exists, items_of
from .subscripts import entries_of, entry, first_match
from .tables import as_cases, can_tabulate, from_rows, tabulate
from .terms import ONE, TRUE, Term, number, rank_of, suit_of
from .values import Item, Lookup, Value, collection, described, kind_of, settled

_TEXT_METHODS = "lower upper title capitalize casefold strip lstrip rstrip startswith endswith"
_TEXT_METHODS += " count index find split isdigit isalpha isnumeric"
_SET_SIGNS = {"union": "|", "intersection": "&", "difference": "-", "symmetric_difference": "^"}


def card_attributes(card: Term, rank_names: Sequence[str]) -> dict[str, Callable[[], Value]]:
    rank, suit = rank_of(card), suit_of(card)

    def by(key: Term, values: Sequence[Value]) -> Value:
        return from_rows((key,), {(n,): value for n, value in enumerate(values, key.low)})

    def symbol() -> Value:
        rows = product(range(4), range(1, 14))
        return Lookup((suit, rank), {(s, r): str(Card(r, SUITS[s])) for s, r in rows})

    return {
        "rank": lambda: rank,
        "suit": lambda: by(suit, SUITS),
        "color": lambda: by(suit, [Card(1, name).color for name in SUITS]),
        "suit_symbol": lambda: by(suit, [name[0].upper() for name in SUITS]),
        "rank_label": lambda: by(rank, RANKS),
        "rank_name": lambda: by(rank, rank_names),
        "is_face": lambda: compare(">", rank, number(10)),
        "is_ace": lambda: compare("==", rank, ONE),
        "symbol": symbol,
    }


def attribute(path: Path, name: str, rank_names: Sequence[str], whole: Value) -> Value:
    if whole is None:
        path.fail(AttributeError)
    if kind_of(whole) == "card":
        known = card_attributes(whole, rank_names)
        if name not in known:
            advice = did_you_mean(name, known) or f"In Python a card has {', '.join(known)}."
            advice = "Write .suit.suit_name, or .suit." if name == "suit_name" else advice
            raise Untranslatable(f"a card has no {quoted(name)}", advice=advice)
        return known[name]()
    if name == "suit_name" and can_tabulate(whole):
        return tabulate(path, _suit_name, whole)
    if name in _TEXT_METHODS.split() and kind_of(whole) == "str" and can_tabulate(whole):
        return library_function(path, _on_plain, name, whole)
    if isinstance(whole, Lookup):
        return path.spread(partial(attribute, path, name, rank_names), as_cases(whole))
    if method := _METHODS.get(kind_of(whole), {}).get(name):
        return library_function(path, method, whole)
    raise Untranslatable(f"{quoted(name)} is not supported on {described(whole)}")


def _suit_name(suit: Value) -> str:
    """One benchmark's suit is a text and the other's has a `suit_name`, so ours is both."""
    if suit not in SUITS:
        raise AttributeError("only a suit has a suit_name")
    return suit


def _on_plain(path: Path, name: str, whole: Value, /, *arguments: Value) -> Value:
    return tabulate(path, lambda own, *rest: getattr(own, name)(*rest), whole, *arguments)


def _join(path: Path, joint: str, texts: Value, /) -> Value:
    return tabulate(path, lambda *parts: joint.join(parts), *fixed_members(path, texts))


def _count(path: Path, whole: Value, wanted: Value, /) -> Value:
    return settled(count(path, equal_to(path, items_of(whole), wanted)))


def _index(path: Path, whole: Value, wanted: Value, /) -> Value:
    if can_tabulate(whole, wanted):
        return _on_plain(path, "index", whole, wanted)
    items = equal_to(path, aligned(path, items_of(whole)), wanted)
    cases = ((item.test, place) for place, item in enumerate(items))
    return first_match(path, cases, lambda: path.fail(ValueError))


def _get(path: Path, whole: Value, key: Value, default: Value = None, /) -> Value:
    if can_tabulate(whole, key, default):
        return _on_plain(path, "get", whole, key, default)
    return entry(path, whole, key, lambda: default)


def _view(pick: Callable[[Value, Value], Value], path: Path, whole: Value, /) -> Value:
    return collection("view", [Item(TRUE, pick(key, value)) for key, value in entries_of(whole)])


def _as_set(path: Path, whole: Value) -> Value:
    return FUNCTIONS["set"](path, whole)


def _with_a_set(test: Callable[[Path, Value, Value], Value]) -> Callable[..., Value]:
    return lambda path, whole, other, /: path.spread(
        partial(test, path, whole), _as_set(path, other)
    )


def _is_disjoint(path: Path, whole: Value, other: Value) -> Term:
    return negate(exists(path, items_of(on_sets(path, "&", whole, other))))


def _copy(path: Path, whole: Value, /) -> Value:
    return whole


_OF_SEQUENCES: dict[str, Callable[..., Value]] = {"count": _count, "index": _index}
_METHODS: dict[str, dict[str, Callable[..., Value]]] = {
    "str": {"join": _join},
    "tuple": _OF_SEQUENCES,
    "list": _OF_SEQUENCES | {"copy": _copy},
    "dict": {
        "get": _get,
        "keys": partial(_view, lambda key, value: key),
        "values": partial(_view, lambda key, value: value),
        "items": partial(_view, as_tuple),
        "copy": _copy,
    },
    "set": {
        **{
            name: _with_a_set(lambda path, x, y, sign=sign: on_sets(path, sign, x, y))
            for name, sign in _SET_SIGNS.items()
        },
        "issubset": _with_a_set(is_subset),
        "issuperset": _with_a_set(lambda path, x, y: is_subset(path, y, x)),
        "isdisjoint": _with_a_set(_is_disjoint),
        "copy": _copy,
    },
}
