"""Metropolis sampling over the weighted grammar, after Rational Rules (Goodman et al., 2008)."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache
from math import log2
from random import Random

import numpy as np

from ...grammar.constraints import single_plays
from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ..bayes.catalogue import USUAL, WORD, Truths, load_catalogue
from ..bayes.nearest import KEPT, SLIP_BITS
from .shortlist import ShortlistLearner

CHAINS, STEPS = 4, 2000
NEW_SHAPE = 0.3  # otherwise a step redraws one cell
FIRST_TEMPERATURE = 8


class Mcmc(ShortlistLearner):
    """Each step redraws part of the rule from the prior, and keeps it by the likelihood's odds."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> Iterator[tuple[Node, float]]:
        catalogue = load_catalogue(USUAL)
        rng = Random(f"{seed} {len(layout)}")
        shape_ends, cells_of, pool_of = _tables()

        # Turn the evidence into whole numbers with a bit for each play, so that a step is cheap.
        trials, verdicts = single_plays(layout)
        values = catalogue.evaluator.values(trials)
        values = np.pad(values, [(0, 0), (0, -len(trials) % WORD)], constant_values=np.nan)
        truths = Truths.of(values.reshape(len(values), values.shape[1] // WORD, WORD))
        regions = catalogue.regions(slice(None), truths)
        plain, flipped = (side[catalogue.cell_areas] for side in regions)
        refused = sum(1 << play for play, accepted in enumerate(verdicts) if not accepted)
        played = (1 << len(trials)) - 1

        def bits(words: np.ndarray) -> int:
            return int.from_bytes(words.tobytes(), "little") & played

        region = cache(lambda cell: (bits(plain[cell]), bits(flipped[cell])))
        atom = cache(lambda slot: [bits(side[catalogue.slot_rows[slot]]) for side in truths])

        def slips(cell: int, slot: int) -> int:
            """On how many of the cell's plays the atom gives the wrong verdict."""
            (straight, turned), (true, false) = region(cell), atom(slot)
            return (straight & (false ^ refused) | turned & (true ^ refused)).bit_count()

        def pick(ends: list[float]) -> int:
            """A place at random, given the running totals of the weights."""
            return bisect(ends, rng.random() * ends[-1])

        def pick_atom(cell: int) -> int:
            first, ends = pool_of[cell]
            return first + pick(ends)

        # Run the chains, which cool in their first half. Note the slips of each rule on the way.
        visited: dict[tuple[int, tuple[int, ...]], int] = {}
        for _ in range(CHAINS):
            shape, slots, wrong = 0, (), len(trials) + 1
            for step in range(STEPS):
                if not slots or rng.random() < NEW_SHAPE:
                    new_shape = pick(shape_ends)
                    new_slots = tuple(map(pick_atom, cells_of[new_shape]))
                else:
                    new_shape, place = shape, rng.randrange(len(slots))
                    redrawn = pick_atom(cells_of[shape][place])
                    new_slots = (*slots[:place], redrawn, *slots[place + 1 :])
                new_wrong = sum(map(slips, cells_of[new_shape], new_slots))
                temperature = max(1, FIRST_TEMPERATURE * (1 - 2 * step / STEPS))
                if rng.random() < 2 ** min(0, (wrong - new_wrong) * SLIP_BITS / temperature):
                    shape, slots, wrong = new_shape, new_slots, new_wrong
                    visited[shape, slots] = wrong

        # Rank the rules with the fewest slips, or one more.
        fewest = min(visited.values())
        lengths = {}
        for (shape, slots), wrong in visited.items():
            if wrong <= fewest + 1:
                prior = catalogue.shape_priors[shape] * catalogue.slot_weights[list(slots)].prod()
                lengths[shape, slots] = -log2(prior)
        for rule in sorted(lengths, key=lambda r: lengths[r] + SLIP_BITS * visited[r])[:KEPT]:
            yield catalogue.tree(*rule), lengths[rule]


@cache
def _tables() -> tuple[list[float], list[list[int]], list[tuple[int, list[float]]]]:
    """As lists, for speed: the shapes' running priors and cells, and each cell's pool."""
    catalogue = load_catalogue(USUAL)
    by_shape = np.split(catalogue.shape_cells, catalogue.shape_starts[1:-1])
    pool_of = []
    for slots, cells, _ in catalogue.pools:
        pool = slots.start, np.cumsum(catalogue.slot_weights[slots]).tolist()
        pool_of += [pool] * (cells.stop - cells.start)
    return np.cumsum(catalogue.shape_priors).tolist(), [c.tolist() for c in by_shape], pool_of
