"""Which card to play in order to learn most: now, or by what it lets the next cards test.

A rule that has never failed may still be wrong after a king, if no king has been the last card.
So a card is also worth the doubt that it leads to, even some plays on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...grammar.cards import Card
from ...grammar.core.operators import Array
from ...grammar.core.registers import State
from ...grammar.events import ACCEPTED
from .catalogue import load_catalogue
from .posterior import Model

# Worth is counted in bits of doubt about a verdict.
DEPTH = 3  # plays looked ahead: more reach cases that lie farther off, for a slower choice
PATIENCE = 0.6  # what a test one play later is worth: higher spends more plays on getting there
SETTLED = 0.6  # it looks ahead once no card is in more doubt than this: higher costs more time
CURIOSITY = 0.02  # for a rank that has never been last: higher doubts the grammar more
SPARE = 0.001  # for each card of that rank in hand: higher keeps the hand more varied
# For a first card wholly unlike the starter. The opening never comes again, and it alone tells a
# line in pairs from a look back. Higher gives up more of the first play's worth for that.
CONTRAST = 0.3


class _Path(NamedTuple):
    """Places in the hand of cards that are expected to be accepted, one after the other."""

    places: tuple[int, ...]
    state: State
    chances: Array  # for each card of the hand, that it is accepted next
    reach: float  # the chance of getting here, times the patience that it takes


def best_card(model: Model, weights: Array, hand: Sequence[Card]) -> Card:
    """`weights` are the beliefs in the model's rules."""
    layout = model.evidence.layout
    chances = model.chances(weights)[[card.index for card in hand]]
    worth = _doubt(chances)
    if worth.max() < SETTLED:
        followed, ahead = Counter(card.rank for card in layout.line), np.zeros(len(hand))
        for path in _paths(model, weights, hand, chances):
            first, last = path.places[0], hand[path.places[-1]]
            novelty = CURIOSITY / (1 + followed[last.rank])
            doubt = np.delete(_doubt(path.chances), path.places).max(initial=0)
            ahead[first] = max(ahead[first], path.reach * (doubt + novelty))
        worth += ahead
    worth += SPARE * np.array([sum(other.rank == card.rank for other in hand) for card in hand])
    if len(layout) == 1 and layout.line:
        worth += CONTRAST * np.array([_contrast(card, layout.line[0]) for card in hand])
    return hand[int(worth.argmax())]


def _paths(model: Model, weights: Array, hand: Sequence[Card], chances: Array) -> Iterator[_Path]:
    """For each card of the hand, the shortest way to make it the last card."""
    evaluator, draws = load_catalogue().evaluator, model.draws
    cards = np.array([[card.index for card in hand]])
    paths, reached = [_Path((), model.evidence.state, chances, 1)], set()
    for _ in range(DEPTH if weights.any() else 0):
        steps = []
        for path in paths:
            for place in np.flatnonzero(path.chances > 0.5).tolist():
                if place not in reached:
                    reached.add(place)
                    steps.append((path, place))
        if not steps:
            return
        states = [evaluator.step(path.state, ACCEPTED[hand[place].index]) for path, place in steps]
        refusals = draws.refusals(draws.values(evaluator.readings(states), cards))
        after = 1 - (weights @ refusals).reshape(len(states), -1) / weights.sum()
        paths = [
            _Path((*path.places, place), state, own, path.reach * path.chances[place] * PATIENCE)
            for (path, place), state, own in zip(steps, states, after, strict=True)
        ]
        yield from paths


def _doubt(chances: Array) -> Array:
    """The entropy of each verdict."""
    chances = np.clip(chances, 1e-12, 1 - 1e-12)
    return -chances * np.log2(chances) - (1 - chances) * np.log2(1 - chances)


def _contrast(a: Card, b: Card) -> float:
    return ((a.color != b.color) + (a.parity != b.parity)) / 2
