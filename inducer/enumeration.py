"""Occam's razor: the shortest rule of the weighted grammar that fits the layout."""

from collections.abc import Iterator

import numpy as np

from ..grammar.language.syntax import Node
from ..grammar.layout import Layout
from .catalogue import USUAL, catalogue
from .draws import draw
from .features import single_plays
from .posterior import Posterior
from .shortlist import KEPT, SLIP_BITS, Shortlister
from .sieve import sieve

_FIRST_SHAPES, _PLAYS = 100, 500


class Enumerate(Shortlister):
    """Takes the shortest rule of each shape among the usual rules, and ranks those."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> list[tuple[Node, float]]:
        return list(_shortest(layout)) or list(nearest(layout))


def _shortest(layout: Layout) -> Iterator[tuple[Node, float]]:
    sifted = sieve(USUAL, layout)
    masses = sifted.shape_masses(0)
    order = np.argsort(-masses, kind="stable")[: np.count_nonzero(masses)]
    count = _FIRST_SHAPES
    while True:
        draws, _ = draw(sifted, 0, order[:count], np.zeros(len(order[:count])))
        priors = draws.priors()
        for string, cards in sifted.strings:
            priors *= draws.refusals(string) & cards != 0
        # No rule is likelier than its whole shape, give or take the rounding of the weights.
        if count >= len(order) or priors.max() > 4 * masses[order[count]]:
            break
        count *= 8
    for rule in np.argsort(-priors, kind="stable")[: min(KEPT, np.count_nonzero(priors))]:
        yield draws.tree(int(rule)), float(-np.log2(priors[rule]))


def nearest(layout: Layout) -> Iterator[tuple[Node, float]]:
    """Short rules with few contradictions. The best single test is always among them."""
    yield from Posterior(layout, 0, 2**-SLIP_BITS).leaders(KEPT)
    book = catalogue(USUAL)
    trials, verdicts = single_plays(layout)
    (cell,) = book.shape_cells[: book.shape_starts[1]]  # the first shape is one test alone
    slots = next(pool.slots for pool in book.pools if pool.cells.start <= cell < pool.cells.stop)
    slots = slots.start + np.flatnonzero(book.slot_weights[slots])
    bits = -np.log2(book.slot_weights[slots] * book.shape_priors[0])
    battery, costs = book.battery.only(book.slot_rows[slots]), bits.copy()
    states = battery.states([trial.layout for trial in trials])
    cards = np.array([[trial.card.index] for trial in trials])
    for some in (slice(first, first + _PLAYS) for first in range(0, len(trials), _PLAYS)):
        accepts = battery.evaluate(states[some], cards[some])[:, :, 0] != 0
        costs += SLIP_BITS * (accepts != verdicts[some]).sum(axis=1)
    best = int(costs.argmin())
    yield book.tree(0, [int(slots[best])]), float(bits[best])
