"""Picks out the conditions and the tests that are worth weighing in full.

Every condition with every test would be 10¹⁰ pairs. So likely conditions meet many tests, and
unlikely ones only the likeliest. A test moves up the queue if the verdicts go with it, since a
rule's branch is right on all of its own plays and by luck on half of the rest.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ..coins import coin_bits
from .catalogue import load_catalogue
from .claims import FALSE, Bits
from .forms import BRANCH, CONDITION, TEST
from .plays import Fits, Plays, tests_of
from .sampling import distinct, largest

Tiers = tuple[tuple[int, int], ...]

CLUES = 256  # claims that may move up the queue: more reach rarer tests, and push likely ones down
FOUND_IN_A_REGION = 12  # rare tests taken for one region: more keep more rivals, for more time
LEAST_LEFT = 10  # plays left for an inner choice: with fewer, nearly any choice fits
_BLOCK = 50_000  # pairs at a time; about what a processor's cache holds


class Effort(NamedTuple):
    """How far a search looks. Each figure buys rarer rules with time."""

    claims: int
    tiers: Tiers  # the conditions up to this place each meet so many claims
    shortlist: int  # claims from the head of the queue, to fill branches from
    conditions: int  # that are weighed in full
    thorough: int = 0  # conditions whose two sides meet every test
    outers: int = 0  # conditions that are tried with a further choice in their `else`
    inner_tiers: Tiers = ()


class Conditions(NamedTuple):
    """Each claim is the condition of a choice. That stands in the `else` of an outer test.

    For a choice that stands alone, the outer test is `false`.
    """

    outers: Rows
    claims: Rows


class Screened(NamedTuple):
    conditions: Conditions
    claims: Rows  # for the branches
    clues: Rows  # the claims that the verdicts go with most


def screen(plays: Plays, effort: Effort) -> Screened:
    priors = _priors(len(plays.holds))
    strengths = _clue_strengths(plays)
    clues = largest(strengths * priors.branch_claims, CLUES)
    tests = tests_of(_queue(priors.branch_order[: effort.tiers[0][1]], clues))
    claims = _queue(priors.condition_order, largest(strengths * priors.condition_claims, CLUES))

    # Estimate the mass of the rules that have each condition.
    conditions = tests_of(claims)
    sides = _side_masses(plays, plays.holds[conditions], tests, effort.tiers)
    own = priors.condition_claims[claims] * plays.fit_as_condition(2 * claims, plays.every)
    best = claims[largest(own * sides[0::2] * sides[1::2], effort.conditions)]
    found = Conditions(np.full(len(best), FALSE), best)
    regions = plays.holds[tests_of(best[distinct(plays.holds[2 * best])[: effort.thorough]])]

    if effort.outers:
        nested = _nested(plays, conditions, np.repeat(own, 2) * sides, tests, effort)
        found = Conditions(*map(np.concatenate, zip(found, nested, strict=True)))
    rare = [_suiting(plays, region) for region in (plays.every, *regions)]
    branches = _each_once(tests[: 2 * effort.shortlist : 2] >> 1, *rare)
    return Screened(found, branches, clues)


class _Priors(NamedTuple):
    branch: Fits  # for each test
    branch_claims: Array  # for each claim, either way round
    condition_claims: Array
    branch_order: Rows
    condition_order: Rows


@cache
def _priors(tests: int) -> _Priors:
    catalogue = load_catalogue()
    branch = catalogue.pool(BRANCH)[:tests].copy()
    # `and` and `or` take a test as their condition.
    condition = (2 * catalogue.pool(CONDITION)[:tests] + catalogue.pool(TEST)[:tests]) / 3
    by_claim = [(pool[0::2] + pool[1::2]).astype(float) for pool in (branch, condition)]
    return _Priors(branch, *by_claim, *(largest(pool, len(pool)) for pool in by_claim))


def _clue_strengths(plays: Plays) -> Array:
    """For each claim, how much likelier the verdicts are with one bent coin for each side."""
    refused = plays.every ^ plays.accepted
    accepted_in_all, refused_in_all = plays.accepted.bit_count(), refused.bit_count()
    yes, no = np.ogrid[: accepted_in_all + 1, : refused_in_all + 1]
    saved = coin_bits(accepted_in_all, refused_in_all) - coin_bits(yes, no)
    saved -= coin_bits(accepted_in_all - yes, refused_in_all - no)
    holds = plays.holds[0::2]
    places = np.bitwise_count(holds & plays.accepted).astype(np.intp) * (refused_in_all + 1)
    return (2**saved).take(places + np.bitwise_count(holds & refused))


def _queue(by_prior: Rows, clues: Rows) -> Rows:
    """The likeliest claims and the clues by turns, then the rest."""
    count = min(len(by_prior), len(clues))
    head = _each_once(np.stack([by_prior[:count], clues[:count]], axis=1).ravel())
    is_left = np.ones(len(load_catalogue().claims), bool)
    is_left[head] = False
    return np.concatenate([head, by_prior[is_left[by_prior]]])


def _each_once(*lists: Rows) -> Rows:
    joined = np.concatenate(lists)
    return joined[distinct(joined)]


def _side_masses(plays: Plays, regions: Bits, tests: Rows, tiers: Tiers) -> Array:
    """For each region, the probability that a branch suits it. Tests not tried count as coins.

    Along the last axis lie the two sides of each condition, in the order of the queue.
    """
    weights = _priors(len(plays.holds)).branch[tests[: 2 * tiers[0][1]]]
    masses, first = np.zeros(regions.shape), 0
    for conditions, claims in tiers:
        tier = regions[..., first : 2 * conditions]
        wrong, own, flat = plays.wrong[tests[: 2 * claims]], weights[: 2 * claims], tier.ravel()
        found = max(1 - own.sum(), 0) * plays.by_chance(flat)
        step = max(_BLOCK // len(wrong), 1)
        for some in (slice(start, start + step) for start in range(0, len(flat), step)):
            if step > len(wrong):  # NumPy is quicker with the longer side last
                found[some] += own @ plays.fit(wrong[:, None] & flat[some])
            else:
                found[some] += plays.fit(flat[some, None] & wrong) @ own
        masses[..., first : 2 * conditions] = found.reshape(tier.shape)
        first = 2 * conditions
    return masses


def _nested(plays: Plays, sides: Rows, masses: Array, tests: Rows, effort: Effort) -> Conditions:
    """Where a branch explains one side of a condition, look for a choice on the other side."""
    regions = plays.holds[sides]
    enough_left = np.bitwise_count(plays.every & ~regions) >= LEAST_LEFT
    best = largest(masses / plays.by_chance(regions) * enough_left, 8 * effort.outers)
    best = best[distinct(regions[best])[: effort.outers]]
    outers, inner = sides[best], sides[: 2 * effort.inner_tiers[-1][0]]
    left = plays.holds[outers ^ 1, None]
    found = _side_masses(plays, left & plays.holds[inner], tests, effort.inner_tiers)
    own = _priors(len(plays.holds)).condition_claims[inner[0::2] >> 1]
    own = own * plays.fit_as_condition(inner[0::2], left)
    estimates = masses[best, None] * own * found[:, 0::2] * found[:, 1::2]
    rows, columns = np.divmod(largest(estimates.ravel(), effort.conditions // 2), own.shape[1])
    return Conditions(outers[rows], inner[2 * columns] >> 1)


def _suiting(plays: Plays, region: np.uint64) -> Rows:
    """Of all the claims, those likeliest to be the branch for that region."""
    masses = plays.fit(plays.wrong & region) * _priors(len(plays.holds)).branch
    (strong,) = np.nonzero(masses > masses.max() / 100)
    return strong[largest(masses[strong], FOUND_IN_A_REGION)] >> 1
