"""Which atoms each cell can still hold, as bitsets. A play is one AND."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from ...grammar.constraints import Constraint, demands
from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ...grammar.core.registers import State
from ...grammar.events import Accepted
from ...grammar.layout import Layout, last_step
from .catalogue import WORD, Bits, Catalogue, Truths, load_catalogue, packed

_REMEMBERED = 4
_RUN = 64  # events taken in at once


@dataclass(frozen=True, eq=False)
class Sieve:
    """A catalogue after a layout.

    `alive` has, for each pool, an array of cells × levels × words. Level k holds the atoms that
    are wrong on at most k of the cell's plays; without `slips` there is only level 0.
    """

    catalogue: Catalogue
    state: State
    started: bool
    alive: tuple[Bits, ...]
    strings: tuple[tuple[Truths, np.uint64], ...]  # the refused ones, with a bit for each card

    @cached_property
    def next(self) -> Truths:
        """Every row of the catalogue, for each card that might come next."""
        return Truths.of(self.catalogue.evaluator.evaluate([self.state])[:, 0])

    def after(self, layouts: list[Layout]) -> "Sieve":
        """The sieve of the last of these layouts, each of which is one event on the one before."""
        evaluator, started = self.catalogue.evaluator, self.started
        found: list[Constraint] = []
        steps = [step for layout in layouts if (step := last_step(layout))]
        for before, event in steps:
            found += demands(before, event, started)
            started |= isinstance(event, Accepted)
        trials = [trial for constraint in found for trial in constraint.trials]
        *states, state = evaluator.states(
            [*(t.layout for t in trials), layouts[-1]], {id(steps[0][0]): self.state}
        )
        cards = np.array([[trial.card.index] for trial in trials], np.intp).reshape(-1, 1)
        if len(trials) == 1 and "next" in vars(self):
            card = np.uint64(cards[0, 0])
            each = [Truths(*(side >> card & np.uint64(1) for side in self.next))]
        else:
            values = evaluator.evaluate(states, cards)[:, :, 0]
            ends = np.cumsum([len(constraint.trials) for constraint in found])
            each = [Truths.of(part[:, :WORD]) for part in np.split(values, ends[:-1], axis=1)]
        alive, strings = self.alive, self.strings
        for constraint, truths in zip(found, each, strict=False):
            if len(constraint.trials) == 1:
                alive = self._sift(alive, truths, 1, constraint.accepted)
            elif len(constraint.trials) <= WORD:
                plays = (1 << len(constraint.trials)) - 1
                strings += ((truths, np.uint64(plays)),)
                if alive[0].shape[1] == 1:  # with slips, a draw's weight counts it, and only once
                    alive = self._sift(alive, truths, plays, False)
        return replace(self, state=state, started=started, alive=alive, strings=strings)

    def _sift(
        self, alive: tuple[Bits, ...], truths: Truths, plays: int, accepted: bool
    ) -> tuple[Bits, ...]:
        """Strike out the atoms that get it wrong, in each cell that has all these plays."""
        catalogue, every = self.catalogue, np.uint64(plays)
        regions = catalogue.regions(slice(None), truths)
        plain, flipped = (region & every == every for region in regions)
        ways = (plain + 2 * flipped)[catalogue.cell_areas]
        refusing = (verdicts[catalogue.slot_rows] != 0 for verdicts in (truths.false, truths.true))
        right = [packed((refuses != accepted).reshape(-1, WORD)) for refuses in refusing]
        right = np.stack([~np.zeros_like(right[0]), *right])
        sifted = []
        for pool, before in zip(catalogue.pools, alive, strict=True):
            words = right[:, pool.slots.start // WORD : pool.slots.stop // WORD]
            after = before & words[ways[pool.cells], None]
            after[:, 1:] |= before[:, :-1]
            sifted.append(after)
        return tuple(sifted)

    def slips(self, cells: Rows, slots: Rows) -> Rows:
        """On how many plays each atom is wrong in its cell."""
        found = np.zeros_like(cells)
        for pool, alive in zip(self.catalogue.pools, self.alive, strict=True):
            own = (cells >= pool.cells.start) & (cells < pool.cells.stop)
            word, bit = np.divmod(slots[own] - pool.slots.start, WORD)
            levels = alive[cells[own] - pool.cells.start, :, word] >> bit[:, None].astype(np.uint64)
            found[own] = (levels & 1 == 0).sum(axis=1)
        return found

    def word_weights(self, odds: float) -> list[Array]:
        """For each pool, levels × words, such that an atom with k slips weighs `odds` ** k."""
        levels: Array = np.array([odds**slips for slips in range(self.alive[0].shape[1])], float)
        levels[:-1] -= levels[1:].copy()
        return [np.outer(levels, pool.word_weights).ravel() for pool in self.catalogue.pools]

    def shape_masses(self, odds: float) -> Array:
        """The prior probability of the rules of each shape that are still alive."""
        cells = [
            np.einsum(
                "ij,j->i",
                np.bitwise_count(alive).reshape(len(alive), -1),
                weights.astype(np.float32),
            )
            for alive, weights in zip(self.alive, self.word_weights(odds), strict=True)
        ]
        catalogue = self.catalogue
        masses = np.concatenate(cells, dtype=float)[catalogue.shape_cells]
        return catalogue.shape_priors * np.multiply.reduceat(masses, catalogue.shape_starts[:-1])


@cache
def empty_sieve(root: str, slips: int) -> Sieve:
    catalogue = load_catalogue(root)
    filled = packed((catalogue.slot_weights > 0).reshape(-1, WORD))
    alive = tuple(
        np.broadcast_to(
            filled[pool.slots.start // WORD : pool.slots.stop // WORD],
            (pool.cells.stop - pool.cells.start, slips + 1, len(pool.word_weights)),
        )
        for pool in catalogue.pools
    )
    return Sieve(catalogue, catalogue.evaluator.start(), False, alive, ())


_recent: dict[tuple[str, int], OrderedDict[Layout, Sieve]] = {}


def sieve(root: str, layout: Layout, slips: int = 0) -> Sieve:
    """In the course of a game, this starts from the sieve of a play or two before."""
    recent = _recent.setdefault((root, slips), OrderedDict())
    pending, earlier = [], layout
    while (found := recent.get(earlier)) is None and (link := last_step(earlier)):
        pending.append(earlier)
        earlier = link[0]
    found = found or empty_sieve(root, slips)
    pending.reverse()
    for first in range(0, len(pending), _RUN):
        found = found.after(pending[first : first + _RUN])
    recent[layout] = found
    recent.move_to_end(layout)
    if len(recent) > (_REMEMBERED if slips <= 2 else 1):  # each slip takes as much again
        recent.popitem(last=False)
    return found
