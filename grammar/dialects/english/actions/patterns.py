"""Patterns and turn-taking."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ....cards import SUITS
from ....language import syntax as s
from ....language.patterns import LONGEST_PATTERN
from ....language.printer import show
from ....language.syntax import Binary, Call, Node, Number, Unary, Word
from ....language.words import COLORS, PARITIES, is_rank
from ..holes import (
    CARD,
    HIGH,
    IT,
    LAST,
    LOW,
    OTHER,
    THIS,
    mentions,
    put,
)
from ..phrases import (
    features,
    items,
    quality_in,
)
from .registry import action

_SUITS = set(map(Word, SUITS))
_OPPOSITES = [{Word("red"), Word("black")}, {Word("odd"), Word("even")}, {LOW, HIGH}]


@action
def times(count: Node, step: Node) -> Iterator[Node]:
    """ "Two reds", as steps of a pattern."""
    if isinstance(count, Number) and 0 < count.value <= LONGEST_PATTERN:
        yield s.List((step,) * count.value)


def loop(listed: Node) -> Iterator[Node]:
    """Just these steps, again and again."""
    steps = tuple(put(step, {THIS: IT}) for step in items(listed))
    yield s.Repeats(s.List(steps))


@action
def pattern(listed: Node) -> Iterator[Node]:
    """The loop that these steps are a stretch of: "red black red black" has two steps."""
    steps = items(listed)
    if len({features(step) for step in steps}) > 1 or len(set(steps)) < 2:
        return
    named = [is_rank(quality_in(step)) for step in steps]
    if (
        any(named)
        and not all(named)
        and any(isinstance(quality_in(step), Number) for step in steps)
    ):
        return  # in "2 evens, an odd" the 2 counts
    period = next(n for n in range(1, len(steps) + 1) if steps[n:] == steps[: len(steps) - n])
    yield from loop(s.List(steps[:period]))
    # "Red black black red" may be all of a loop, or have begun it again.
    if period < len(steps) < 2 * period and len(set(steps)) < period:
        yield from loop(listed)


@action
def endless_pattern(listed: Node) -> Iterator[Node]:
    """Steps and "and so on". If they end with their first two steps, they have gone round."""
    loops = list(pattern(listed))
    steps = items(listed)
    stretches = [step for step, _ in groupby(steps)]
    has_begun_again = any(steps[n:] == steps[:-n] for n in range(1, len(steps)))
    # "2, 4, 6" may go on to 8, and "red, black, two reds, two blacks" may grow.
    may_go_on = all(is_rank(quality_in(step)) for step in steps) or len({*stretches}) < len(
        stretches
    )
    may_go_on |= {*map(quality_in, steps)} < _SUITS
    if may_go_on and not has_begun_again:
        return
    yield from loops[:1] if len(steps) > 3 and steps[:2] == steps[-2:] else loops


@action
def whole_pattern(listed: Node) -> Iterator[Node]:
    """Steps and "then repeat". In "red black red, then repeat" the second red is a step too."""
    yield from pattern(listed)
    if len(items(listed)) == 3:
        yield from (whole for whole in loop(listed) if any(pattern(listed)))


@action
def evident_pattern(listed: Node) -> Iterator[Node]:
    """Steps with no word to say that they repeat. "Hearts, spades" is rather a list."""
    steps = items(listed)
    named = all(quality_in(step) in _SUITS or is_rank(quality_in(step)) for step in steps)
    if named or len(set(steps)) < len(steps) or _are_opposites(steps):
        yield from pattern(listed)


@action
def once_through(earlier: Node, then: Node) -> Iterator[Node]:
    """ "Two reds then a black" need be no loop. It may say only what follows two reds."""
    before, steps = items(earlier), (*items(earlier), *items(then))
    has_begun_again = any(steps[n:] == steps[:-n] for n in range(1, len(steps)))
    is_whole_cycle = {*map(quality_in, steps)} == _SUITS
    if any(evident_pattern(s.List(steps))) and not (has_begun_again or is_whole_cycle):
        backs = [s.Index(Word("line"), Unary("-", Number(n))) for n in range(len(before), 1, -1)]
        tests = [put(step, {THIS: card}) for step, card in zip(before, [*backs, LAST], strict=True)]
        yield s.If(s.joined("and", tests), items(then)[0])


def _are_opposites(steps: Sequence[Node]) -> bool:
    if len(steps) != 2:
        return False
    denied = any(Unary("not", one) == other for one, other in (steps, steps[::-1]))
    return denied or {*map(quality_in, steps)} in _OPPOSITES


@action
def turns(one: Node, other: Node) -> Iterator[Node]:
    """Two kinds of card that take turns."""
    if mentions(s.List((one, other)), OTHER, LAST) or one == other:
        return
    if other == Unary("not", one):
        yield Binary("xor", put(one, {THIS: CARD}), put(one, {THIS: LAST}))
    else:
        yield from loop(s.List((one, other)))


@action
def turn_taking(*parts: Node) -> Iterator[Node]:
    """Of "alternate in colour between red and black from the last card", the middle says it all."""
    yield from (part for part in parts if isinstance(part, s.Repeats | Binary))


@action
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


@action
def next_in(loop: Node) -> Iterator[Node]:
    """ "The next suit in the cycle". For the order of the alphabet the language has `next`."""
    steps = [show(quality_in(step)) for step in s.children(s.children(loop)[0])]
    for order, way in ((SUITS, ()), (SUITS[::-1], (Unary("-", Number(1)),))):
        if any(steps == [*order[n:], *order[:n]] for n in range(len(order))):
            following = Call("next", (s.Attribute(LAST, "suit"), *way))
            yield Binary("==", s.Attribute(THIS, "suit"), following)
            return
    yield loop


@action
def progression(listed: Node) -> Iterator[Node]:
    """ "Cards 3, 6, 9 and so on", as a test of the position."""
    places = [place.value for place in items(listed) if isinstance(place, Number)]
    steps = {later - earlier for earlier, later in pairwise(places)}
    if len(steps) == 1 and 0 < places[0] <= (step := steps.pop()):
        remainder = Binary("mod", Word("position"), Number(step))
        yield Binary("==", remainder, Number(places[0] % step))
