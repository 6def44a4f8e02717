"""Actions for patterns, turn-taking and runs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...cards import SUITS
from ...language import syntax as s
from ...language.patterns import LONGEST_PATTERN
from ...language.printer import show
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from ...language.words import COLORS, PARITIES, is_rank
from .holes import CARD, HIGH, IT, LAST, LOW, OTHER, THIS, mentions, put
from .joining import features, items
from .relations import each

_OPPOSITES = [{Word("red"), Word("black")}, {Word("odd"), Word("even")}, {LOW, HIGH}]


def times(count: Node, step: Node) -> Iterator[Node]:
    """ "Two reds", as steps of a pattern."""
    if isinstance(count, Number) and 0 < count.value <= LONGEST_PATTERN:
        yield s.List((step,) * count.value)


def no_rank(step: Node) -> Iterator[Node]:
    if not is_rank(_quality(step)):
        yield step


def loop(listed: Node) -> Iterator[Node]:
    """Just these steps, again and again."""
    steps = tuple(put(step, {THIS: IT}) for step in items(listed))
    yield s.Repeats(s.List(steps))


def pattern(listed: Node) -> Iterator[Node]:
    """The loop that these steps are a stretch of: "red black red black" has two steps."""
    steps = items(listed)
    if len({features(step) for step in steps}) > 1 or len(set(steps)) < 2:
        return
    named = [is_rank(_quality(step)) for step in steps]
    if any(named) and not all(named) and any(isinstance(_quality(step), Number) for step in steps):
        return  # in "2 evens, an odd" the 2 counts
    period = next(n for n in range(1, len(steps) + 1) if steps[n:] == steps[: len(steps) - n])
    yield from loop(s.List(steps[:period]))
    # "Red black black red" may be all of a loop, or have begun it again.
    if period < len(steps) < 2 * period and len(set(steps)) < period:
        yield from loop(listed)


def endless_pattern(listed: Node) -> Iterator[Node]:
    """Steps and "and so on". If they end with two steps that they began with, they have gone round."""
    loops = list(pattern(listed))
    steps = items(listed)
    yield from loops[:1] if len(steps) > 3 and steps[:2] == steps[-2:] else loops


def whole_pattern(listed: Node) -> Iterator[Node]:
    """Steps and "then repeat". In "red black red, then repeat" the second red is a step too."""
    yield from pattern(listed)
    if len(items(listed)) == 3:
        yield from (whole for whole in loop(listed) if any(pattern(listed)))


def evident_pattern(listed: Node) -> Iterator[Node]:
    """Steps with no word to say that they repeat. "Hearts, spades" is rather a list."""
    steps = items(listed)
    named = all(_quality(step) in map(Word, SUITS) or is_rank(_quality(step)) for step in steps)
    if (named and len(steps) > 2) or len(set(steps)) < len(steps) or _are_opposites(steps):
        yield from pattern(listed)


def _quality(test: Node) -> Node:
    return test.right if isinstance(test, Binary) and test.operator == "is" else test


def _are_opposites(steps: Sequence[Node]) -> bool:
    if len(steps) != 2:
        return False
    denied = any(Unary("not", one) == other for one, other in (steps, steps[::-1]))
    return denied or {*map(_quality, steps)} in _OPPOSITES


def turns(one: Node, other: Node) -> Iterator[Node]:
    """Two kinds of card that take turns."""
    if mentions(s.List((one, other)), OTHER, LAST) or one == other:
        return
    if other == Unary("not", one):
        yield Binary("xor", put(one, {THIS: CARD}), put(one, {THIS: LAST}))
    else:
        yield from loop(s.List((one, other)))


def alternating(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Call("alternates", (feature, OTHER)))


def opposite(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Call("is_opposite", (feature, OTHER)))


def blocks(feature: Node, size: Node) -> Iterator[Node]:
    """So many cards alike in the feature, then a change."""
    if not (isinstance(feature, s.Attribute) and isinstance(size, Number) and 0 < size.value < 20):
        return
    if values := {"color": COLORS, "parity": PARITIES}.get(feature.name):
        steps = (Binary("is", THIS, Word(value)) for value in values for _ in range(size.value))
        yield from loop(s.List(tuple(steps)))
    else:
        mine, theirs, each_one = (put(feature, {THIS: card}) for card in (CARD, LAST, IT))
        is_short = Binary("<", Call("run", (each_one,)), size)
        yield s.If(is_short, Binary("==", mine, theirs), Binary("!=", mine, theirs))


def one_more(number: Node) -> Iterator[Node]:
    if isinstance(number, Number):
        yield Number(number.value + 1)


def longest_run(counted: Node, too_many: Node) -> Iterator[Node]:
    """ "Two reds in a row are fine, but not three"."""
    if [*one_more(s.children(counted)[0])] == [too_many]:
        yield from (Unary("not", streak) for streak in in_a_row(counted, Number(1)))


def in_all(counted: Node, extra: Node = Number(0)) -> Iterator[Node]:
    """The card would make "three kings" in the whole line; with `extra`, so many more."""
    count, test = s.children(counted)
    if isinstance(count, Number) and isinstance(extra, Number):
        earlier = Call("count", (put(test, {THIS: IT, OTHER: CARD}),))
        needed = max(count.value + extra.value - 1, 0)
        enough = (
            Call("any", earlier.arguments) if needed == 1 else Binary(">=", earlier, Number(needed))
        )
        yield enough if mentions(test, OTHER) else Binary("and", put(test, {THIS: CARD}), enough)


def side_by_side(kinds: Node) -> Iterator[Node]:
    """The card and the last are "hearts and clubs": one of each, or any two of them."""
    options = s.chain(kinds, "or")
    if len(options) == 2:
        ways = (options, options[::-1])
        yield s.joined(
            "or", (Binary("and", put(a, {THIS: LAST}), put(b, {THIS: CARD})) for a, b in ways)
        )
    yield Binary("and", put(kinds, {THIS: LAST}), put(kinds, {THIS: CARD}))


def _streak(test: Node, length: int) -> Node:
    """The card would be the last of so many in a row that pass the test, or are alike."""
    if length < 2:
        return put(test, {THIS: CARD})
    window = s.Window("last", length - 1)
    earlier = Call("all", (put(test, {THIS: IT, OTHER: CARD}),), window)
    if length == 2:
        earlier = put(test, {THIS: CARD, OTHER: LAST} if mentions(test, OTHER) else {THIS: LAST})
    return earlier if mentions(test, OTHER) else Binary("and", put(test, {THIS: CARD}), earlier)


def in_a_row(counted: Node, extra: Node = Number(0)) -> Iterator[Node]:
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


def next_in(loop: Node) -> Iterator[Node]:
    """ "The next suit in the cycle". For the order of the alphabet the language has `next`."""
    steps = [show(_quality(step)) for step in s.children(s.children(loop)[0])]
    for order, way in ((SUITS, ()), (SUITS[::-1], (Unary("-", Number(1)),))):
        if any(steps == [*order[n:], *order[:n]] for n in range(len(order))):
            following = Call("next", (s.Attribute(LAST, "suit"), *way))
            yield Binary("==", s.Attribute(THIS, "suit"), following)
            return
    yield loop


def turn_taking(*parts: Node) -> Iterator[Node]:
    """Of "alternate in colour between red and black from the last card", the middle says it all."""
    yield from (part for part in parts if isinstance(part, s.Repeats | Binary))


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


def alike(feature: Node, cards: Node) -> Iterator[Node]:
    """The last few cards share the feature."""
    if isinstance(cards, Call) and cards.window and cards.window.end == "last":
        each_card = Binary("==", put(feature, {THIS: IT}), put(feature, {THIS: LAST}))
        yield Call("all", (each_card,), cards.window)


def progression(listed: Node) -> Iterator[Node]:
    """ "Cards 3, 6, 9 and so on", as a test of the position."""
    places = [place.value for place in items(listed) if isinstance(place, Number)]
    steps = {later - earlier for earlier, later in pairwise(places)}
    if len(steps) == 1 and 0 < places[0] <= (step := steps.pop()):
        remainder = Binary("mod", Word("position"), Number(step))
        yield Binary("==", remainder, Number(places[0] % step))


ACTIONS = (times, pattern, whole_pattern, evident_pattern, turns, alternating, in_a_row)
ACTIONS += (no_rank, one_more, longest_run, blocks, in_all, side_by_side, opposite, endless_pattern)
ACTIONS += (next_in, turn_taking, ending, alike, progression)
