"""Draws rules with a condition and two branches, alone or in the `else` of an outer condition.

Each play is decided by one branch, so the mass of all the rules with a given condition is a
product: the mass of the tests that suit one side, times that of those that suit the other.
"""

import numpy as np
from numpy.random import Generator

from ...grammar.language.syntax import Node
from .catalogue import load_catalogue
from .claims import FALSE, TRUE
from .draws import Draws, clauses_of
from .forms import BRANCH, CHOICE, CONDITION, NESTED, filled
from .plays import opposites, tests_of
from .sampling import draw
from .screening import Conditions
from .shortlist import Shortlist

DRAWS = 320  # more give steadier probabilities and more rivals, and slow every choice of a card


def draw_choices(shortlist: Shortlist, conditions: Conditions, rng: Generator) -> Draws:
    catalogue, plays = load_catalogue(), shortlist.plays
    choices, column = catalogue.choices, catalogue.pools
    chances = np.array([choice.form.probability for choice in choices])
    if_pools = np.array([column[choice.condition] for choice in choices])
    then_pools = np.array([column[choice.then] for choice in choices])
    else_pools = np.array([column[choice.otherwise or choice.then] for choice in choices])
    is_switch = np.array([not choice.otherwise for choice in choices])
    is_and = np.array([choice.is_and for choice in choices])

    # A row for each condition, beside the row of its opposite. Three kinds of region follow:
    # where it holds, both sides for a test that the condition switches, and the outer branch's.
    tests, outers = tests_of(conditions.claims), np.repeat(conditions.outers, 2)
    rows, left = np.arange(len(tests)), plays.holds[outers ^ 1]
    held = shortlist.fits(plays.holds[tests] & left)
    outer_tests, outer_of = np.unique(outers, return_inverse=True)
    fits = np.vstack(
        [held, held * opposites(held[rows ^ 1]), shortlist.fits(plays.holds[outer_tests])]
    )
    switch_rows, outer_rows = rows + len(rows), outer_of + 2 * len(rows)

    # Conditions × forms: the prior but for the branches, and then with those that fit.
    is_nested = outers != FALSE
    nesting = catalogue.forms[NESTED].probability * catalogue.pool(CONDITION)[outers]
    frames = np.where(is_nested, nesting, catalogue.forms[CHOICE].probability)[:, None]
    frames = frames * chances * catalogue.weights[tests][:, if_pools]
    undecided = plays.fit_as_condition(tests, left) * plays.fit_as_condition(outers, plays.every)
    suits = shortlist.masses(fits)
    apart = suits[rows][:, then_pools] * suits[rows ^ 1][:, else_pools]
    branches = np.where(is_switch, suits[switch_rows][:, then_pools], apart)
    outer_branch = np.where(is_nested, suits[outer_rows, column[BRANCH]], 1)
    masses = frames * branches * (undecided * outer_branch)[:, None]

    # Draw conditions and forms, then a test for each branch. One that is not needed is `true`.
    drawn, shares = draw(masses.ravel(), DRAWS, rng)
    row, form = np.divmod(drawn, len(choices))
    switch, nested, empty = is_switch[form], is_nested[row], outer_rows[0]
    regions = [np.where(switch, switch_rows[row], row), np.where(switch, empty, row ^ 1)]
    pools = [then_pools[form], np.where(switch, column["true"], else_pools[form])]
    regions.append(outer_rows[row])
    pools.append(np.where(nested, column[BRANCH], column["true"]))
    found = shortlist.fill(fits, np.concatenate(regions), np.concatenate(pools), rng)
    then, otherwise, first = found[0].reshape(3, -1)
    priors, fit = (part.reshape(3, -1) for part in found[1:])
    otherwise = np.where(switch, then ^ 1, otherwise)
    condition, outer = tests[row], outers[row]

    def tree(n: int) -> Node:
        inner = choices[form[n]].filled(*map(catalogue.tree, (condition[n], then[n], otherwise[n])))
        if nested[n]:
            return filled(
                catalogue.forms[NESTED], catalogue.tree(outer[n]), catalogue.tree(first[n]), inner
            )
        return inner

    # `A and B` refuses where B fails, even if A is unknown.
    clauses = clauses_of(
        (outer, first ^ 1, TRUE),
        (outer ^ 1, np.where(is_and[form], TRUE, condition), then ^ 1),
        (outer ^ 1, condition ^ 1, otherwise ^ 1),
    )
    fit = fit.prod(axis=0) * undecided[row]
    priors = frames[row, form] * priors.prod(axis=0)
    return Draws(clauses, np.full(len(row), 3), priors, shares / fit, fit, tree)
