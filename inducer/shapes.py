"""Finds the grammar's rules in order of their contradictions, and then of their length.

A shape is a template of `a_rule`. At most one of its cells matters on any play, so a rule's
contradictions are those of the shape with every cell true, plus a change for each cell. One
matrix product gives that change for every selector and every test at once.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from math import log2
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from ..grammar.constraints import Constraint
from ..grammar.core.operators import Array
from ..grammar.core.plays import Battery
from ..grammar.core.terms import TRUE as TRUE_TERM
from ..grammar.language.compiler import compile_tree
from ..grammar.language.parser import parse
from ..grammar.language.syntax import FALSE, TRUE, Node
from ..grammar.space import ROOT, Production, rule_space
from .atoms import Atom, atoms

CELL = "a_test"
CONTRADICTION = 1000  # in bits: more than any rule is long
_thread_pools = cache(ThreadpoolController)


class Candidate(NamedTuple):
    cost: float
    tree: Node

    @property
    def contradictions(self) -> int:
        return int(self.cost // CONTRADICTION)

    @property
    def bits(self) -> float:
        return self.cost % CONTRADICTION


class Shape:
    def __init__(self, production: Production) -> None:
        self.production = production
        self.cells = [name for name, symbol in production.holes.items() if symbol == CELL]
        self.selector = next((name for name in production.holes if name not in self.cells), "")
        self.selectors = (
            atoms(production.holes[self.selector]) if self.selector else [Atom(TRUE, TRUE_TERM, 0)]
        )
        self.bits = np.array([atom.bits for atom in self.selectors]) - log2(production.probability)
        # The core works out what the template gives for each truth value in its holes.
        unknown = parse("1 div (1 - 1) == 0")
        changes = [{}, *({cell: value} for cell in self.cells for value in (FALSE, unknown))]
        all_true = dict.fromkeys(self.cells, TRUE)
        self.outcomes = [
            compile_tree(production.filled({self.selector: value} | all_true | change)).verdict
            for value, change in product((FALSE, TRUE, unknown), changes)
        ]


class Fit:
    """One shape against the evidence."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.base = shape.bits.copy()
        test_bits = np.array([atom.bits for atom in atoms(CELL)])
        self.costs = np.tile(test_bits, (len(shape.cells), len(shape.selectors), 1))

    def add(self, tests: Array, selectors: Array, outcomes: Array, accepted: Array) -> None:
        plays = len(accepted)
        wrong = ((outcomes != 0) != accepted).reshape(3, -1, plays) * float(CONTRADICTION)
        wrong = wrong[np.nan_to_num(selectors, nan=2).astype(int), :, np.arange(plays)]
        self.base += wrong[:, :, 0].sum(axis=1)
        change = wrong[:, :, 1:] - wrong[:, :, :1]
        for cell, costs in enumerate(self.costs):
            costs += change[:, :, 2 * cell] @ (tests == 0).T
            costs += change[:, :, 2 * cell + 1] @ np.isnan(tests).T

    def fitting_mass(self) -> float:
        """The prior probability of all this shape's rules that have no contradiction."""
        fewest = self.costs.min(axis=2) // CONTRADICTION * CONTRADICTION
        masses = np.exp2(np.maximum(fewest[:, :, None] - self.costs, -CONTRADICTION)).sum(axis=2)
        bits = np.minimum(self.base + fewest.sum(axis=0), CONTRADICTION)
        return float(np.exp2(-bits) @ masses.prod(axis=0))

    def candidates(self) -> Iterator[Candidate]:
        shape, tests = self.shape, atoms(CELL)
        best = self.base + self.costs.min(axis=2).sum(axis=0)
        heap = [(cost, row, (0,) * len(shape.cells)) for row, cost in enumerate(best.tolist())]
        heapq.heapify(heap)
        ranked = cache(lambda row: np.argsort(self.costs[:, row], axis=1, kind="stable"))
        while heap:
            cost, row, ranks = heapq.heappop(heap)
            order = ranked(row)
            cells = {name: tests[order[n, ranks[n]]].tree for n, name in enumerate(shape.cells)}
            fillings = {shape.selector: shape.selectors[row].tree} | cells
            yield Candidate(cost, shape.production.filled(fillings))
            for cell, rank in enumerate(ranks):
                if rank + 1 < len(tests):
                    here, further = self.costs[cell, row, order[cell, rank : rank + 2]]
                    moved = (*ranks[:cell], rank + 1, *ranks[cell + 1 :])
                    heapq.heappush(heap, (cost + float(further - here), row, moved))
                if rank:  # so that each choice of tests is reached by one path only
                    break


@cache
def _shapes() -> tuple[list[Shape], Battery, list[slice]]:
    shapes = [Shape(production) for production in rule_space().productions[ROOT]]
    groups = [[atom.term for atom in atoms(CELL)]]
    for shape in shapes:
        groups += [[atom.term for atom in shape.selectors], shape.outcomes]
    rows = [slice(*ends) for ends in pairwise(accumulate(map(len, groups), initial=0))]
    return shapes, Battery([term for group in groups for term in group]), rows


def search(evidence: Sequence[Constraint]) -> tuple[Iterator[Candidate], float]:
    """All the rules, best first, and the prior mass of those that fit. Strings are left out."""
    shapes, battery, rows = _shapes()
    singles = [constraint for constraint in evidence if len(constraint.trials) == 1]
    accepted = np.array([constraint.accepted for constraint in singles], float)
    fits = [Fit(shape) for shape in shapes]
    with _thread_pools().limit(limits=1):  # these products are too small to share out
        for columns, values in battery.blocks([c.trials[0] for c in singles]) if singles else ():
            for fit, selectors, outcomes in zip(fits, rows[1::2], rows[2::2], strict=True):
                fit.add(values[rows[0]], values[selectors], values[outcomes], accepted[columns])
    merged = heapq.merge(*(fit.candidates() for fit in fits), key=lambda found: found.cost)
    return merged, sum(fit.fitting_mass() for fit in fits)
