"""The grammar as arrays: every test once, with its probability in each pool.

A *pool* is a symbol of the grammar that derives tests, such as `a_condition`. Building the
catalogue takes some seconds, so it is kept on disk.
"""

import pickle
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grammar.analysis.negation import negation
from ...grammar.core.plays import BatchEvaluator, Rows
from ...grammar.language.printer import show
from ...grammar.language.syntax import Node, Number
from ...grammar.space import ROOT, SET_MEMBERS, rule_space
from ...support.progress import stages
from .cache import cached
from .claims import Claims, coded
from .derivations import Derivations, Deriver
from .forms import BRANCH, CHOICE, CONDITION, KEY, TABLE, TEST, Choice, filled
from .merging import merged
from .sampling import largest

COMMON = 2000  # tests that planning looks for new cases of: more find rarer ones, and take longer
_STAGES = 100  # about how often the building says that it has done one


class Key(NamedTuple):
    """A number whose values a rule may divide in any way."""

    probability: float
    tree: Node
    guards: Rows  # the tests that it is 0, 1, and so on


class Catalogue:
    """Claims are in order of probability, so that a quick search can take only the first."""

    def __init__(self) -> None:
        space = rule_space()
        self.forms = {show(form.template): form for form in space.productions(ROOT)}
        self.choices = [Choice.of(production) for production in space.productions(CHOICE)]
        self.tables = space.productions(TABLE)
        pools = ["true", "false", TEST, BRANCH, CONDITION]
        pools += [pool for c in self.choices for pool in (c.condition, c.then, c.otherwise) if pool]
        pools += [pool for table in self.tables for pool in table.holes.values()]
        self.pools = {pool: column for column, pool in enumerate(dict.fromkeys(pools))}

        # Derive the tests. A table's key is the table itself, with each cell's number in the cell.
        with stages("Compiling the grammar, this once", _STAGES) as done:
            deriver = Deriver(space, done)
            derived = [deriver.of_symbol(pool) for pool in self.pools]
            cells = [range(len(table.holes)) for table in self.tables]
            guards = [
                deriver.of_key(filled(table, *map(Number, own)), own)
                for table, own in zip(self.tables, cells, strict=True)
            ]
            guards += [deriver.of_key(key, SET_MEMBERS) for key, _ in space.trees(KEY)]
            done()

            # Keep each test once, and only the numbers that are then still needed.
            terms, truths = list(deriver.terms), np.array(deriver.truths)
            tests = merged(terms, truths, derived, Derivations.joined(guards), done)
            used = list(dict.fromkeys(tests.numbers.tolist()))
            renumbered = np.zeros(len(terms), np.intp)
            renumbered[used] = np.arange(len(used))
            bounds = coded(np.array([terms[n].bounds for n in used], float))
            self.claims = Claims(renumbered[tests.numbers], tests.predicates, truths, bounds)
            self.evaluator = BatchEvaluator([terms[n] for n in used], np.float32)
        self.starter_values = coded(self.evaluator.evaluate([self.evaluator.start()])[:, 0])
        # Only a few of the numbers are ever worded, so each is unpickled when it is.
        self._numbers = [pickle.dumps(deriver.number_trees[n]) for n in used]
        self._predicates = deriver.predicates
        self.weights = tests.weights  # tests × pools
        # The likeliest tests, and the number of each.
        self.common_tests = np.sort(largest(self.pool(CONDITION) + self.pool(TEST), COMMON))
        self.common_numbers = self.claims.numbers[self.common_tests >> 1]

        # The cells of all the tables, end to end, and the keys.
        self.cell_starts = np.cumsum([0, *map(len, cells)])
        self.cell_pools = np.array([self.pools[p] for t in self.tables for p in t.holes.values()])
        self.cell_guards, rest = np.split(tests.guards, [self.cell_starts[-1]])
        keys = zip(space.trees(KEY), rest.reshape(-1, len(SET_MEMBERS)), strict=True)
        self.keys = [Key(chance, key, guards) for (key, chance), guards in keys]

    def pool(self, name: str) -> NDArray[np.float32]:
        """The probability of each test in that pool."""
        return self.weights[:, self.pools[name]]

    def tree(self, test: int) -> Node:
        claim = test >> 1
        number = pickle.loads(self._numbers[self.claims.numbers[claim]])
        tree = filled(self._predicates[self.claims.predicates[claim]], number)
        return negation(tree) if test & 1 else tree


@cache
def load_catalogue() -> Catalogue:
    return cached("catalogue", Catalogue)
