"""Steps, gaps and sums of ranks."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Number, Unary, Word
from ....language.words import is_rank
from ..holes import (
    IT,
    OTHER,
    THIS,
    mentions,
    put,
)
from ..phrases import (
    is_call,
    rank_of,
)
from .registry import action

_LARGEST_LIKELY_STEP = 5
_THIRTEEN = Number(13)


@action
def step(amount: Node, rise: Node) -> Iterator[Node]:
    """ "Two higher". "At most two higher" may or may not allow the same rank, and lower ones."""
    test = put(amount, {THIS: rise})
    signs = {node.operator for node in s.walk(amount) if isinstance(node, Binary | Unary)}
    if signs & {"<", "<=", "not"} and "and" not in signs:
        yield from (Binary("and", Binary(sign, rise, Number(0)), test) for sign in (">", ">="))
        yield test
    elif "mod" in signs or mentions(amount, Word("even"), Word("odd")):
        yield Binary("and", Binary(">", rise, Number(0)), test)
    else:
        yield test


@action
def by_so_much(comparison: Node, amounts: Node) -> Iterator[Node]:
    """ "Higher, but by no more than 4"."""
    if isinstance(comparison, Binary) and comparison.operator in s.ORDERINGS:
        sides = s.children(comparison)[:: 1 if ">" in comparison.operator else -1]
        yield Binary("and", comparison, put(amounts, {THIS: Binary("-", *sides)}))


@action
def how_far(comparison: Node, amounts: Node) -> Iterator[Node]:
    """In "go up but no more than 3", a small number may be the step as well as the rank."""
    if any(isinstance(n, Number) and n.value > _LARGEST_LIKELY_STEP for n in s.walk(amounts)):
        return
    gaps = [n for n in s.walk(comparison) if is_call(n, "abs") or _is_difference(n)]
    on_the_gap = [Binary("and", comparison, put(amounts, {THIS: gap})) for gap in gaps[:1]]
    for test in on_the_gap or by_so_much(comparison, amounts):
        yield Call("in_doubt", (test,))
        yield Binary("and", comparison, amounts)


def _is_difference(node: Node) -> bool:
    return isinstance(node, Binary) and node.operator == "-"


@action
def distance(amounts: Node) -> Iterator[Node]:
    """ "Differs by 2" is either way, but "by +1 or -4" has its directions."""
    rise = Binary("-", rank_of(THIS), rank_of(OTHER))
    signed = any(_is_negative(n) or is_call(n, "signed") for n in s.walk(amounts))
    yield put(amounts, {THIS: rise if signed else Call("abs", (rise,))})


@action
def wrapped(test: Node) -> Iterator[Node]:
    """The test with ranks in a ring, if it has a step or a gap to which that matters."""
    # "+1 or -4" would never be -4 in a ring.
    has_sign = any(isinstance(n, Binary) and _is_negative(n.right) for n in s.walk(test))
    if (ring := _in_a_ring(test)) != test and not has_sign:
        yield ring


def _is_negative(node: Node) -> bool:
    return isinstance(node, Unary) and node.operator == "-"


def _in_a_ring(node: Node) -> Node:
    match node:
        case Binary("mod", _, Number(13)):
            return node
        case Call("abs", (Binary("-", left, right),)):
            ways = Binary("-", left, right), Binary("-", right, left)
            return Call("min", tuple(Binary("mod", way, _THIRTEEN) for way in ways))
        case Binary("+" | "-" as sign, rank, Number() as steps) if not is_rank(rank):
            return Call("next", (rank, steps if sign == "+" else Unary("-", steps)))
        case Binary("-"):
            return Binary("mod", node, _THIRTEEN)
        case _:
            return s.rebuild(node, _in_a_ring)


@action
def gap(pair: Node) -> Iterator[Node]:
    yield Call("abs", (Binary("-", *map(rank_of, s.children(pair))),))


@action
def total(pair: Node) -> Iterator[Node]:
    """Of two cards, or of a card and the last few."""
    yield Binary("+", *map(_rank_or_total, s.children(pair)))


def _rank_or_total(cards: Node) -> Node:
    if isinstance(cards, Call) and cards.name == "cards":
        return Call("sum", (rank_of(IT),), cards.window)
    return rank_of(cards)


@action
def product(pair: Node) -> Iterator[Node]:
    yield Binary("*", *map(rank_of, s.children(pair)))


@action
def divisor(pair: Node) -> Iterator[Node]:
    yield Call("gcd", tuple(map(rank_of, s.children(pair))))


@action
def first_of(pair: Node) -> Iterator[Node]:
    yield s.children(pair)[0]


@action
def second_of(pair: Node) -> Iterator[Node]:
    yield s.children(pair)[1]


@action
def one_more(number: Node) -> Iterator[Node]:
    if isinstance(number, Number):
        yield Number(number.value + 1)
