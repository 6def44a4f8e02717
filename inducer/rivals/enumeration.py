"""Occam's razor: the shortest rule of the weighted grammar that fits the layout."""

import numpy as np

from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ..bayes.fitting import fitted_model
from ..bayes.nearest import near_rules
from ..bayes.sampling import distinct, largest
from .shortlist import KEPT, ShortlistLearner


class Enumerate(ShortlistLearner):
    """Takes the shortest of the rules that the search of `bayes` finds, and no others."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> list[tuple[Node, float]]:
        model = fitted_model(layout, seed, 0)
        priors = model.draws.priors * ~(model.slips | model.excused).any(axis=1)
        shortest = largest(priors, len(priors))
        shortest = shortest[distinct(model.draws.identities[shortest])[:KEPT]]
        found = [(model.draws.tree(n), float(-np.log2(priors[n]))) for n in shortest.tolist()]
        return found or near_rules(layout)
