"""The short rules that come nearest to a layout that no rule fits."""

from collections.abc import Iterator

import numpy as np

from ...grammar.constraints import single_plays
from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from .catalogue import USUAL, load_catalogue
from .posterior import Posterior

KEPT = 12  # rules on a shortlist
SLIP_BITS = 7  # what a contradiction costs, in the choice of the nearest rule
_PLAYS = 500  # judged at a time


def nearest(layout: Layout) -> Iterator[tuple[Node, float]]:
    """Short rules with few contradictions. The best single test is always among them."""
    yield from Posterior(layout, 0, 2**-SLIP_BITS).leaders(KEPT)
    catalogue = load_catalogue(USUAL)
    trials, verdicts = single_plays(layout)
    # The first shape is one test alone.
    (cell,) = catalogue.shape_cells[: catalogue.shape_starts[1]]
    slots = next(p.slots for p in catalogue.pools if p.cells.start <= cell < p.cells.stop)
    slots = slots.start + np.flatnonzero(catalogue.slot_weights[slots])
    bits = -np.log2(catalogue.slot_weights[slots] * catalogue.shape_priors[0])
    evaluator, costs = catalogue.evaluator.only(catalogue.slot_rows[slots]), bits.copy()
    states = evaluator.states([trial.layout for trial in trials])
    cards = np.array([[trial.card.index] for trial in trials])
    for some in (slice(first, first + _PLAYS) for first in range(0, len(trials), _PLAYS)):
        accepts = evaluator.evaluate(states[some], cards[some])[:, :, 0] != 0
        costs += SLIP_BITS * (accepts != verdicts[some]).sum(axis=1)
    best = int(costs.argmin())
    yield catalogue.tree(0, [int(slots[best])]), float(bits[best])
