"""Whether two rules mean the same."""

from dataclasses import dataclass
from typing import Literal

from ..cards import Card, mask_of
from ..core.machine import Machine
from ..errors import require
from ..layout import Layout
from ..rule import Rule
from .explore import BUDGET, Budget, Exploration, example_card
from .probes import find_difference
from .shortcut import equal_on_any_readings

_STATES_BEFORE_SHORTCUT, _PLAYS_BEFORE_SHORTCUT = 500, 50


@dataclass(frozen=True)
class Comparison:
    """`equal` is a proof. `different` comes with a shortest `layout` and a `card` to show it.

    If the budget ran out, `depth` says for how many plays the rules are sure to agree. The verdict
    is then `undecided`, or `different` with a layout that a probe met and may not be the shortest.
    """

    verdict: Literal["equal", "different", "undecided"]
    layout: Layout | None = None
    card: Card | None = None
    depth: int | None = None
    states: int = 0  # how many were explored; 0 if the proof needed none


def compare(a: Rule, b: Rule, after: Layout | None = None, *, budget: int = BUDGET) -> Comparison:
    """Compare two rules on every layout that can arise, or on every continuation of `after`.

    >>> compare(parse_rule("card is red"), parse_rule("card is not black")).verdict
    'equal'
    >>> a, b = parse_rule("card.color != last.color"), parse_rule("card.suit != last.suit")
    >>> found = compare(a, b)
    >>> print(found.verdict, "on", found.card, "after", found.layout)
    different on AS after AC
    """
    start = Layout() if after is None else require(after, Layout)
    result = compare_within(require(a, Rule), require(b, Rule), Budget(budget), start)
    if result.depth is None:
        return result
    # The budget ran out, but a few well-chosen lines may still meet a difference.
    verdicts = a.compiled.verdict, b.compiled.verdict
    layout = find_difference(*verdicts, start, Budget(budget // 2))
    if layout is None:
        return result
    card = example_card(a.mask(layout) ^ b.mask(layout), mask_of(layout.line))
    shortest = len(layout) - len(start) == result.depth + 1
    return Comparison("different", layout, card, None if shortest else result.depth, result.states)


def compare_within(a: Rule, b: Rule, budget: Budget, after: Layout | None = None) -> Comparison:
    """The exact search alone, on a budget that the caller may share among many."""
    verdicts = a.compiled.verdict, b.compiled.verdict
    if verdicts[0] is verdicts[1]:  # the two wordings compiled to the same term
        return Comparison("equal")
    search = Exploration(Machine(*verdicts), after or Layout(), budget)
    number, shortcut_tried = 0, False
    for number, (one, other) in search:
        if one != other:
            layout = search.layout_to(number)
            card = example_card(one ^ other, mask_of(layout.line))
            return Comparison("different", layout, card, states=number + 1)
        is_long = number >= _STATES_BEFORE_SHORTCUT or search.depth >= _PLAYS_BEFORE_SHORTCUT
        if is_long and not shortcut_tried:
            shortcut_tried = True
            if equal_on_any_readings(*verdicts, budget):
                return Comparison("equal")
    if search.complete:
        return Comparison("equal", states=number + 1)
    return Comparison("undecided", depth=search.depth, states=number + 1)
