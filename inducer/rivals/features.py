"""The grammar's likeliest tests as yes-or-no features, for learners that know no "unknown"."""

from collections.abc import Sequence
from functools import cache
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grammar.cards import DECK, spell
from ...grammar.constraints import Trial
from ...grammar.core.plays import BatchEvaluator
from ...grammar.language.compiler import compile_values
from ...grammar.language.syntax import Binary, Node, Number, Word
from ...grammar.layout import Layout
from ...grammar.space import rule_space
from ..bayes.catalogue import load_catalogue
from ..bayes.claims import FALSE
from ..bayes.sampling import largest


class Feature(NamedTuple):
    tree: Node
    bits: float


class Features:
    """So many tests from these pools, simplest first. One that looks back is false until it can."""

    def __init__(self, count: int, *pools: str) -> None:
        catalogue = load_catalogue()
        chances = np.mean([catalogue.pool(pool) for pool in pools], axis=0)
        chances[: FALSE + 1] = 0  # true and false tell nothing apart
        tests = largest(chances, count).tolist()
        trees = [catalogue.tree(test) for test in tests]
        # On how many of the shortest lines each test is still unknown.
        lines = [Layout.parse(spell(DECK[:length])) for length in range(1, 6)]
        values = _evaluator(trees).values([Trial(line, DECK[0]) for line in lines])
        self.tests: list[Feature] = []
        for test, tree, early in zip(tests, trees, np.isnan(values).sum(axis=1), strict=True):
            late_enough = Binary(">", Word("position"), Number(int(early) + 1))
            known = Binary("and", late_enough, tree) if early else tree
            self.tests.append(Feature(known, -log2(chances[test])))
        self._evaluator = _evaluator([feature.tree for feature in self.tests])

    def rows(self, trials: Sequence[Trial]) -> NDArray[np.bool_]:
        """A row for each trial and a column for each feature."""
        return self._evaluator.values(trials).T == 1


def _evaluator(trees: Sequence[Node]) -> BatchEvaluator:
    return BatchEvaluator(list(compile_values(rule_space().definitions(), trees)))


features = cache(Features)
