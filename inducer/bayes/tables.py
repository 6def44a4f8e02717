"""Draws tables: rules with a test for each suit, each step of a cycle, and the like."""

import numpy as np
from numpy.random import Generator

from ...grammar.language.syntax import Node
from .catalogue import load_catalogue
from .claims import TRUE
from .draws import Draws, clauses_of, spans
from .forms import TABLE, filled
from .sampling import draw
from .shortlist import Shortlist

DRAWS = 48  # more give steadier probabilities and more rivals, and slow every choice of a card


def draw_tables(shortlist: Shortlist, rng: Generator) -> Draws:
    catalogue = load_catalogue()
    starts, pools, guards = catalogue.cell_starts, catalogue.cell_pools, catalogue.cell_guards
    chances = np.array([table.probability for table in catalogue.tables])
    chances *= catalogue.forms[TABLE].probability

    # A table's mass is the product over its cells. Many cells cover the same plays.
    covered = shortlist.plays.holds[guards]
    regions, region_of = np.unique(covered, return_inverse=True)
    split = shortlist.plays.fit_of_split_strings(np.bitwise_or.reduceat(covered, starts[:-1]))
    fits = shortlist.fits(regions)
    masses = np.multiply.reduceat(shortlist.masses(fits)[region_of, pools], starts[:-1])
    drawn, shares = draw(chances * masses * split.astype(float), DRAWS, rng)

    lengths = np.diff(starts)[drawn]
    cells, firsts = spans(starts[drawn], lengths), np.cumsum(lengths) - lengths
    tests, priors, fit = shortlist.fill(fits, region_of[cells], pools[cells], rng)

    def tree(n: int) -> Node:
        own = tests[firsts[n] : firsts[n] + lengths[n]]
        return filled(catalogue.tables[drawn[n]], *map(catalogue.tree, own))

    priors, fit = (np.multiply.reduceat(by_cell, firsts) for by_cell in (priors, fit))
    fit *= split[drawn]
    clauses = clauses_of((guards[cells], tests ^ 1, TRUE))
    return Draws(clauses, lengths, chances[drawn] * priors, shares / fit, fit, tree)
