"""Cards in a row, and cards in all. They come as `counted(how many, of what kind)`."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Number, Unary
from ..holes import (
    CARD,
    IT,
    LAST,
    OTHER,
    THIS,
    mentions,
    put,
)
from .numbers import one_more
from .registry import action

_NONE = Number(0)


@action
def in_a_row(counted: Node, extra: Node = _NONE) -> Iterator[Node]:
    """The card would make "three reds or three blacks" in a row; with `extra`, so many more."""
    assert isinstance(extra, Number)
    whole: list[Node] = []
    apart: list[Node] = []
    for option in s.chain(counted, "or"):
        count, test = s.children(option)
        if not isinstance(count, Number):
            return
        whole.append(_streak(test, count.value + extra.value))
        apart += [_streak(kind, count.value + extra.value) for kind in s.chain(test, "or")]
    # "Two hearts or spades" may be two of either suit, or two of one of them.
    yield from {s.joined("or", streaks): None for streaks in (apart, whole)}


def _streak(test: Node, length: int) -> Node:
    """The card would be the last of so many in a row that pass the test, or are alike."""
    if length < 2:
        return put(test, {THIS: CARD})
    window = s.Window("last", length - 1)
    earlier = Call("all", (put(test, {THIS: IT, OTHER: CARD}),), window)
    if length == 2:
        earlier = put(test, {THIS: CARD, OTHER: LAST} if mentions(test, OTHER) else {THIS: LAST})
    return earlier if mentions(test, OTHER) else Binary("and", put(test, {THIS: CARD}), earlier)


@action
def longest_run(counted: Node, too_many: Node) -> Iterator[Node]:
    """ "Two reds in a row are fine, but not three"."""
    if [*one_more(s.children(counted)[0])] == [too_many]:
        yield from (Unary("not", streak) for streak in in_a_row(counted, Number(1)))


@action
def in_all(counted: Node, extra: Node = _NONE) -> Iterator[Node]:
    """The card would make "three kings" in the whole line; with `extra`, so many more."""
    count, test = s.children(counted)
    if isinstance(count, Number) and isinstance(extra, Number):
        earlier = Call("count", (put(test, {THIS: IT, OTHER: CARD}),))
        needed = max(count.value + extra.value - 1, 0)
        enough = (
            Call("any", earlier.arguments) if needed == 1 else Binary(">=", earlier, Number(needed))
        )
        yield enough if mentions(test, OTHER) else Binary("and", put(test, {THIS: CARD}), enough)


@action
def side_by_side(kinds: Node) -> Iterator[Node]:
    """The card and the last are "hearts and clubs": one of each, or any two of them."""
    options = s.chain(kinds, "or")
    if len(options) == 2:
        ways = (options, options[::-1])
        yield s.joined(
            "or", (Binary("and", put(a, {THIS: LAST}), put(b, {THIS: CARD})) for a, b in ways)
        )
    yield Binary("and", put(kinds, {THIS: LAST}), put(kinds, {THIS: CARD}))


@action
def ending(counted: Node) -> Iterator[Node]:
    """The line ends in "two reds"."""
    options: list[Node] = []
    for option in s.chain(counted, "or"):
        count, test = s.children(option)
        if not isinstance(count, Number) or count.value < 2:
            return
        each_card = put(test, {THIS: IT, OTHER: LAST})
        options.append(Call("all", (each_card,), s.Window("last", count.value)))
    yield s.joined("or", options)


@action
def alike(feature: Node, cards: Node) -> Iterator[Node]:
    """The last few cards share the feature."""
    if isinstance(cards, Call) and cards.window and cards.window.end == "last":
        each_card = Binary("==", put(feature, {THIS: IT}), put(feature, {THIS: LAST}))
        yield Call("all", (each_card,), cards.window)
