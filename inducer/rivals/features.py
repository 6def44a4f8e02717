"""The grammar's simple tests as yes-or-no features, for learners that know no "unknown"."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...grammar.cards import DECK, spell
from ...grammar.constraints import Trial
from ...grammar.core.plays import BatchEvaluator
from ...grammar.language.compiler import compile_tree
from ...grammar.language.syntax import Binary, Number, Word
from ...grammar.layout import Layout
from ..bayes.atoms import Atom, atoms


class Features:
    """Simplest first. A test that looks back is false until it can."""

    def __init__(self, *symbols: str) -> None:
        found = atoms(*symbols)
        # On how many of the shortest lines each test is still unknown.
        lines = [Layout.parse(spell(DECK[:length])) for length in range(1, 6)]
        trials = [Trial(line, DECK[0]) for line in lines]
        values = BatchEvaluator([atom.term for atom in found]).values(trials)
        self.atoms: list[Atom] = []
        for atom, too_early in zip(found, np.isnan(values).sum(axis=1).tolist(), strict=True):
            if too_early:
                late_enough = Binary(">", Word("position"), Number(too_early + 1))
                tree = Binary("and", late_enough, atom.tree)
                atom = Atom(tree, compile_tree(tree).verdict, atom.probability)
            self.atoms.append(atom)
        self._evaluator = BatchEvaluator([atom.term for atom in self.atoms])

    def rows(self, trials: Sequence[Trial]) -> NDArray[np.bool_]:
        """A row for each trial and a column for each feature."""
        return self._evaluator.values(trials).T == 1


features = cache(Features)
