"""Occam's razor: the shortest rule of the weighted grammar that fits the layout."""

from collections.abc import Iterator

import numpy as np

from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ..bayes.catalogue import USUAL
from ..bayes.draws import draw
from ..bayes.nearest import KEPT, nearest
from ..bayes.sieve import sieve
from .shortlist import ShortlistLearner

_FIRST_SHAPES = 100


class Enumerate(ShortlistLearner):
    """Takes the shortest rule of each shape among the usual rules, and ranks those."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> list[tuple[Node, float]]:
        return list(_shortest(layout)) or list(nearest(layout))


def _shortest(layout: Layout) -> Iterator[tuple[Node, float]]:
    sifted = sieve(USUAL, layout)
    masses = sifted.shape_masses(0)
    order = np.argsort(-masses, kind="stable")[: np.count_nonzero(masses)]
    # Take the likeliest rule of ever more shapes, until no later shape can beat the best.
    count = _FIRST_SHAPES
    while True:
        draws, _ = draw(sifted, 0, order[:count], np.zeros(len(order[:count])))
        priors = draws.priors()
        for string, cards in sifted.strings:
            priors[(draws.refusals(string) & cards) == 0] = 0  # it would have taken the string
        # No rule is likelier than its whole shape, give or take the rounding of the weights.
        if count >= len(order) or priors.max() > 4 * masses[order[count]]:
            break
        count *= 8
    for rule in np.argsort(-priors, kind="stable")[: min(KEPT, np.count_nonzero(priors))]:
        yield draws.tree(int(rule)), float(-np.log2(priors[rule]))
