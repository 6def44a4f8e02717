"""Draws rules that divide the ranks, or the values of another key, in any way at all.

A free set costs a bit for each member, so it wins only where no named class will do. That is how
a rule about spelling or the look of the cards is found by a learner that knows of neither.
"""

import numpy as np
from numpy.random import Generator

from ...grammar.language.printer import show
from ...grammar.language.syntax import Node
from ...grammar.space import SET_MEMBERS, set_of
from .catalogue import load_catalogue
from .claims import FALSE, TRUE, Flags
from .draws import Draws, clauses_of
from .forms import BRANCH, CHOSEN_BY_SET, SWITCHED_BY_SET, TEST, TWO_CLASSES, filled
from .plays import Plays, opposites
from .sampling import draw
from .shortlist import Shortlist

DRAWS, CLASS_DRAWS = 48, 6  # more give steadier probabilities, and slow the wide search
TESTS = 400  # from the head of the shortlist: more reach rarer branches, for more time
PAIRED = 20  # tests that are paired with each other for one key: the time grows as the square

_MEMBERS = len(SET_MEMBERS)
_RANKS = np.arange(1, 14)


def draw_free_sets(shortlist: Shortlist, rng: Generator) -> Draws:
    """`if key in S then A else B`. Over all S, each value gives (fit of A + fit of B) / 2."""
    catalogue, plays, tests = load_catalogue(), shortlist.plays, shortlist.tests[:TESTS]
    guards = np.array([key.guards for key in catalogue.keys])
    chances = np.array([key.probability for key in catalogue.keys])[:, None]
    as_test, as_branch = (catalogue.pool(pool)[tests].astype(float) for pool in (TEST, BRANCH))
    regions = plays.holds[guards]
    fits = plays.fits(regions, tests)  # keys × values × tests

    # The pairs of branches: each test with its opposite, and the most promising with each other.
    promise = as_branch * (fits + plays.by_chance(regions)[:, :, None]).prod(axis=1)
    best = np.argsort(-promise, axis=1, kind="stable")[:, :PAIRED]
    every = np.broadcast_to(np.arange(len(tests)), promise.shape)
    firsts = np.hstack([every, np.repeat(best, PAIRED, axis=1)])
    seconds = np.hstack([every ^ 1, np.tile(best, PAIRED)])
    is_switch = np.arange(firsts.shape[1]) < len(tests)
    switched = catalogue.forms[SWITCHED_BY_SET].probability * as_test[firsts]
    chosen = catalogue.forms[CHOSEN_BY_SET].probability * as_branch[firsts] * as_branch[seconds]
    frames = chances * np.where(is_switch, switched, chosen) / 2**_MEMBERS
    few = np.take_along_axis(fits, best[:, None], axis=2)
    paired = (few[:, :, :, None] + few[:, :, None]).prod(axis=1).reshape(len(best), -1)
    sums = np.hstack([(fits + opposites(fits)).prod(axis=1), paired])

    split = plays.fit_of_split_strings(np.bitwise_or.reduce(regions, axis=1))

    # Draw a key and a pair, then put each value on a side that suits it.
    drawn, shares = draw((frames * sums * split[:, None]).ravel(), DRAWS, rng)
    key, pair = np.divmod(drawn, firsts.shape[1])
    first, second = firsts[key, pair], seconds[key, pair]
    inside, outside = fits[key, :, first].astype(float), fits[key, :, second].astype(float)
    is_member = rng.random(inside.shape) * (inside + outside) < inside
    fit = np.where(is_member, inside, outside).prod(axis=1) * split[key]

    def tree(n: int) -> Node:
        parts = catalogue.keys[key[n]].tree, _set(is_member[n])
        then, otherwise = map(catalogue.tree, tests[[first[n], second[n]]])
        if is_switch[pair[n]]:
            return filled(catalogue.forms[SWITCHED_BY_SET], *parts, then)
        return filled(catalogue.forms[CHOSEN_BY_SET], *parts, then, otherwise)

    branches = np.where(is_member, tests[first, None], tests[second, None])
    clauses = clauses_of((guards[key], branches ^ 1, TRUE))
    return Draws(clauses, np.full(len(key), _MEMBERS), frames[key, pair], shares / fit, fit, tree)


def draw_two_classes(plays: Plays, rng: Generator) -> Draws:
    """The line takes turns between the ranks of any set and the rest."""
    catalogue = load_catalogue()
    guards = {show(key.tree): key.guards[_RANKS] for key in catalogue.keys}
    card_is, last_is = guards["card.rank"], guards["last.rank"]

    # Set n holds the ranks whose bits are in n. Each further rank doubles the list.
    crosses = np.zeros(1, np.uint64)
    for involved in plays.holds[card_is] ^ plays.holds[last_is]:
        crosses = np.concatenate([crosses, crosses ^ involved])
    fits = plays.fit(crosses ^ plays.accepted).astype(float)
    prior = catalogue.forms[TWO_CLASSES].probability / len(crosses)
    drawn, shares = draw(prior * fits, CLASS_DRAWS, rng)
    is_member = (2 * drawn[:, None] >> np.arange(_MEMBERS) & 1).astype(bool)

    def tree(n: int) -> Node:
        return filled(catalogue.forms[TWO_CLASSES], _set(is_member[n]))

    same_side = is_member[:, _RANKS, None] == is_member[:, None, _RANKS]
    clauses = clauses_of((card_is[:, None], last_is, np.where(same_side, TRUE, FALSE)))
    lengths, priors = np.full(len(drawn), len(_RANKS) ** 2), np.full(len(drawn), prior)
    return Draws(clauses, lengths, priors, shares / fits[drawn], fits[drawn], tree)


def _set(is_member: Flags) -> Node:
    return set_of(np.flatnonzero(is_member).tolist())
