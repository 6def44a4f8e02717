"""Merges the derivations that behave alike, and drops those that hardly test anything.

They are compared on random plays. Two that differ too rarely for these plays to show are merged,
which loses a test but makes no verdict wrong: the wording that is kept is the one evaluated.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grammar.cards import DECK
from ...grammar.constraints import Trial
from ...grammar.core.operators import Array
from ...grammar.core.plays import BatchEvaluator, Rows
from ...grammar.core.terms import Term
from ...grammar.layout import Layout
from .claims import SCRAMBLE, VALUES, WORD, Bits, Claims, Flags, coded
from .derivations import Derivations

TRIALS = 32 * WORD  # more tell finer differences apart, and lengthen the first use
RAREST = 0.005  # a test that holds less often is dropped: lower keeps more, for a slower search


class Merged(NamedTuple):
    """For each claim its number and predicate, likeliest first, but for the guards at the start."""

    numbers: Rows
    predicates: Rows
    weights: NDArray[np.float32]  # tests × pools
    guards: Rows  # the test of each guard


def merged(
    terms: Sequence[Term],
    truths: Flags,
    pools: Sequence[Derivations],
    guards: Derivations,
    done: Callable[[], None],
) -> Merged:
    """The first pool is `true` alone, which so becomes claim 0. Guards are never merged."""
    found = Derivations.joined(pools)
    pool_of = np.repeat(np.arange(len(pools)), [len(pool.numbers) for pool in pools])
    codes, raw_of = np.unique(found.numbers * len(truths) + found.predicates, return_inverse=True)
    numbers, predicates = np.divmod(codes, len(truths))
    bounds = np.array([term.bounds for term in terms], float)
    raw = Claims(numbers, predicates, truths, coded(bounds))
    done()
    hashes, counts = _behaviours(raw, terms, done)
    usable = (counts.min(axis=1) >= RAREST * TRIALS) & _is_exact(
        bounds[numbers], truths, predicates
    )
    usable[raw_of[pool_of < 2]] = True  # true and false

    # A claim and its opposite are one group, which takes its likeliest member's wording.
    likeliest = np.argsort(-np.bincount(raw_of, found.probabilities), kind="stable")
    likeliest = np.concatenate([raw_of[:1], likeliest[usable[likeliest]]])
    behaviours = hashes.min(axis=1) * SCRAMBLE + hashes.max(axis=1)
    groups, firsts = np.unique(behaviours[likeliest], return_index=True)
    leaders = likeliest[firsts]
    kept = usable[raw_of]
    own = raw_of[kept]
    group = np.searchsorted(groups, behaviours[own])
    opposite = (hashes[own, 0] != hashes[leaders[group], 0]) ^ found.negated[kept]
    weights = np.zeros((len(groups), 2, len(pools)), np.float32)
    np.add.at(weights, (group, opposite.astype(int), pool_of[kept]), found.probabilities[kept])

    # Put `true` first, then the guards, which belong to no pool, then the rest.
    order = np.lexsort([-weights.sum(axis=(1, 2)), leaders != raw_of[0]])
    guard_codes, guard_of = np.unique(
        guards.numbers * len(truths) + guards.predicates, return_inverse=True
    )
    codes = np.insert(codes[leaders[order]], 1, guard_codes)
    weights = np.insert(weights[order], [1] * len(guard_codes), 0, axis=0)
    return Merged(*np.divmod(codes, len(truths)), weights.reshape(-1, len(pools)), 2 + 2 * guard_of)


def _is_exact(bounds: Array, truths: Flags, predicates: Rows) -> Flags:
    """Whether the number stays among the VALUES, or the predicate has stopped changing by then."""
    margin = 16
    settled_low = (truths[:, :margin] == truths[:, :1]).all(axis=1)[predicates]
    settled_high = (truths[:, -margin:] == truths[:, -1:]).all(axis=1)[predicates]
    return ((bounds[:, 0] >= VALUES[0]) | settled_low) & (
        (bounds[:, 1] <= VALUES[-1]) | settled_high
    )


def _behaviours(
    claims: Claims, terms: Sequence[Term], done: Callable[[], None]
) -> tuple[Bits, Rows]:
    """For each claim and its opposite: a hash of the trials on which it holds, and their number."""
    values = coded(BatchEvaluator(terms, np.float32).values(_trials()))
    hashes, counts = np.zeros(2 * len(claims), np.uint64), np.zeros(2 * len(claims), np.intp)
    for first in range(0, TRIALS, WORD):
        bits = claims.bits(values[:, first : first + WORD], len(claims))
        hashes = (hashes ^ hashes >> np.uint64(29)) * SCRAMBLE + bits
        counts += np.bitwise_count(bits)
    done()
    return hashes.reshape(-1, 2), counts.reshape(-1, 2)


def _trials() -> list[Trial]:
    """Plays on random lines. Half of the lines favour a few cards, to have runs and repeats."""
    rng, trials = Random(0), []
    while len(trials) < TRIALS:
        like = rng.choice(DECK)
        feature = rng.choice(["suit", "color", "parity", "rank"])
        favoured = [card for card in DECK if getattr(card, feature) == getattr(like, feature)]
        cards = [*DECK, *favoured * rng.choice([0, 5])]
        layout = Layout().play(rng.choice(cards), True)
        for _ in range(rng.randrange(4, 44)):
            trials.append(Trial(layout, rng.choice(cards)))
            layout = layout.play(trials[-1].card, rng.random() < 0.8)
    return trials[:TRIALS]
