"""Whether two rules mean the same."""

from dataclasses import dataclass
from typing import Literal

from ..cards import Card, mask_of
from ..core.machine import Machine
from ..layout import Layout
from ..rule import Rule
from .explore import BUDGET, Budget, Exploration, unused


@dataclass(frozen=True)
class Comparison:
    """`equal` is a proof. `different` comes with a shortest `layout` and a `card` to show it.

    `undecided` means that the budget ran out, with no difference within `depth` more plays.
    """

    verdict: Literal["equal", "different", "undecided"]
    layout: Layout | None = None
    card: Card | None = None
    depth: int | None = None
    states: int = 0  # how many were reached


def compare(a: Rule, b: Rule, after: Layout | None = None, *, budget: int = BUDGET) -> Comparison:
    """Compare two rules on every layout that can arise, or on every continuation of `after`."""
    return compare_within(a, b, Budget(budget), after)


def compare_within(a: Rule, b: Rule, budget: Budget, after: Layout | None = None) -> Comparison:
    if a.compiled.verdict is b.compiled.verdict:  # the two wordings compiled to the same term
        return Comparison("equal")
    search = Exploration(Machine(a.compiled.verdict, b.compiled.verdict), after or Layout(), budget)
    for number, (one, other) in search:
        if one != other:
            layout = search.layout_to(number)
            card = unused(one ^ other, mask_of(layout.line))
            return Comparison("different", layout, card, states=len(search.states))
    if search.complete:
        return Comparison("equal", states=len(search.states))
    return Comparison("undecided", depth=search.depth, states=len(search.states))
