"""Divides rules into `train` and `test`, so that no rule of one is a right guess for the other's.

A guess is judged from the layout on, so rules that differ can still answer each other: on a line
of diamonds, `card.suit == last.suit` is a right guess for `card is diamonds`.

Sooner or later, play *settles* into a set of states that it never leaves. If a guess is right, the
two rules agree from there on, so they can settle into the same behaviour. So it is the settled
behaviours that are divided, by a hash. A rule is in a split if all that it can settle into are,
after any layout at all. `card.suit == last.suit` has four, and so is likely to be in neither.
"""

from collections import defaultdict
from hashlib import sha256

import numpy as np

from ..cards import ALL, Mask
from ..core.machine import Machine
from ..layout import Layout
from ..rule import Rule
from .explore import Budget, Exploration
from .survey import FAIR, QUICK_BUDGET

SPLITS = ("train", "test")


def split_of(rule: Rule) -> str | None:
    """None if the rule is in neither.

    >>> split_of(parse_rule("card is diamonds")) in SPLITS
    True
    >>> print(split_of(parse_rule("card.suit == last.suit")))
    None
    """
    sides = {SPLITS[digest[0] % 2] for digest in settled_behaviours(rule)}
    return sides.pop() if len(sides) == 1 else None


def settled_behaviours(rule: Rule) -> set[bytes]:
    """A hash of each fair one, which is the same for any wording; none if the states are too many.

    Only fair rules are generated, so an unfair behaviour answers none of them.
    """
    from scipy.sparse import coo_array  # SciPy is slow to load
    from scipy.sparse.csgraph import connected_components

    # A guess is judged on the secret's layout, which the guess itself may not have allowed.
    machine = Machine(rule.compiled.verdict)
    search = Exploration(machine, Layout(), Budget(QUICK_BUDGET), any_play=True)
    masks = np.array([mask for _, (mask,) in search])
    if not search.complete:
        return set()

    # From there on, only the moves that the rule allows are made.
    origins, targets, cards = search.moves()
    accepted = np.where(cards > 0, cards & masks[origins], 0)
    allowed = (accepted != 0) | ((cards < 0) & (masks[origins] != ALL))
    origins, targets, accepted = origins[allowed], targets[allowed], accepted[allowed]

    # Play settles into the strongly connected components that no move leaves.
    graph = coo_array((np.ones(len(origins)), (origins, targets)), (len(masks), len(masks)))
    _, component = connected_components(graph, connection="strong")
    left = set(component[origins][component[origins] != component[targets]].tolist())

    # A behaviour is described by which cards lead from which mask to which.
    behaviours: dict[int, dict[tuple[Mask, Mask], Mask]] = defaultdict(lambda: defaultdict(int))
    moves = component[origins], masks[origins], masks[targets], accepted
    for part, before, after, played in zip(*(column.tolist() for column in moves), strict=True):
        if played and part not in left:
            behaviours[part][before, after] |= played
    fair = (b for b in behaviours.values() if all(after.bit_count() >= FAIR for _, after in b))
    return {sha256(repr(sorted(behaviour.items())).encode()).digest() for behaviour in fair}
