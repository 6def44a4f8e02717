"""Which card to play in order to learn most: now, or by what it lets the next cards test.

A rule that has never failed may still be wrong after a king, if no king has been the last card.
So a card is also worth the test that it leads to, even some plays on. Worth is counted in bits.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...grammar.cards import Card
from ...grammar.core.operators import Array
from ...grammar.core.registers import State
from ...grammar.events import ACCEPTED
from .catalogue import load_catalogue
from .novelty import Novelty
from .posterior import Model

SETTLED = 0.6  # it plans once no card is in more doubt than this: higher costs more time
DEPTH = 3  # plays looked ahead: more reach cases that lie farther off, for a slower choice
PATIENCE = 0.6  # what a test one play later is worth: higher spends more plays on getting there
SPARE = 0.001  # for each card of that rank in hand: higher keeps the hand more varied
# For a first card wholly unlike the starter. The opening never comes again, and it alone tells a
# line in pairs from a look back. Higher gives up more of the first play's worth for that.
CONTRAST = 0.3


class _Path(NamedTuple):
    """Cards of the hand that are expected to be accepted one after the other, by their places."""

    places: tuple[int, ...]
    discount: float  # the chance of getting here, times the patience that it takes
    state: State
    chances: Array  # for each card of the hand, that it is accepted next
    worths: Array  # and what it is worth then


def best_card(model: Model, weights: Array, hand: Sequence[Card]) -> Card:
    """`weights` are the beliefs in the model's rules."""
    layout, cards = model.evidence.layout, [card.index for card in hand]
    chances = model.chances(weights)[cards]
    worths = _doubt(chances)
    if worths.max() < SETTLED and weights.any():
        novelty, ahead = Novelty(model), np.zeros(len(hand))
        worths += novelty.of(model.values_now[:, cards], chances)
        start = _Path((), 1, model.evidence.state, chances, worths)
        for path in _paths(start, model, weights, novelty, hand):
            first, best = path.places[0], np.delete(path.worths, path.places).max(initial=0)
            ahead[first] = max(ahead[first], path.discount * best)
        worths += ahead
    worths += SPARE * np.array([sum(other.rank == card.rank for other in hand) for card in hand])
    if len(layout) == 1 and layout.line:
        worths += CONTRAST * np.array([_contrast(card, layout.line[0]) for card in hand])
    return hand[int(worths.argmax())]


def _paths(
    start: _Path, model: Model, weights: Array, novelty: Novelty, hand: Sequence[Card]
) -> Iterator[_Path]:
    """For each card of the hand, the shortest way to make it the last card.

    It goes beyond one play only for a rank or a suit that has never been followed.
    """
    evaluator, draws = load_catalogue().evaluator, model.draws
    cards = np.array([[card.index for card in hand]])
    paths, reached = [start], set()
    line = model.evidence.layout.line
    ranks, suits = {card.rank for card in line[:-1]}, {card.suit for card in line[:-1]}
    fresh = {n for n, card in enumerate(hand) if card.rank not in ranks or card.suit not in suits}
    for _ in range(DEPTH):
        steps = []
        for path in paths:
            new = set(np.flatnonzero(path.chances > 0.5).tolist()) - reached
            steps += [(path, place) for place in sorted(new)]
            reached |= new
        if not steps:
            return
        states = [evaluator.step(path.state, ACCEPTED[hand[place].index]) for path, place in steps]
        values = draws.values(evaluator.readings(states), cards)
        chances = 1 - weights @ draws.refusals(values) / weights.sum()
        worths = _doubt(chances) + novelty.of(values, chances)
        outlooks = zip(states, *(a.reshape(-1, len(hand)) for a in (chances, worths)), strict=True)
        paths = [
            _Path((*path.places, place), path.discount * path.chances[place] * PATIENCE, *outlook)
            for (path, place), outlook in zip(steps, outlooks, strict=True)
        ]
        yield from paths
        if fresh <= reached:
            return


def _doubt(chances: Array) -> Array:
    """The entropy of each verdict."""
    chances = np.clip(chances, 1e-12, 1 - 1e-12)
    return -chances * np.log2(chances) - (1 - chances) * np.log2(1 - chances)


def _contrast(a: Card, b: Card) -> float:
    return ((a.color != b.color) + (a.parity != b.parity)) / 2
