"""Rules taken from a sieve: at random, or the likeliest of each shape."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grammar.cards import ALL
from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ...grammar.core.registers import State
from ...grammar.language.syntax import Node
from .catalogue import WORD, Bits, Catalogue, Truths, unpacked
from .sieve import Sieve

# Steps of these sizes round a circle spread draws evenly, which steadies the estimates.
_STRIDES = np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53]) % 1


class Draws(NamedTuple):
    """Many rules. Rule n has `shapes[n]`, and its cells and their atoms start at `starts[n]`."""

    catalogue: Catalogue
    shapes: Rows
    starts: Rows
    cells: Rows
    slots: Rows

    @staticmethod
    def of(catalogue: Catalogue, shapes: Rows) -> "Draws":
        """With the atoms still to be chosen."""
        places, starts = _spans(catalogue.shape_starts, shapes)
        cells = catalogue.shape_cells[places]
        return Draws(catalogue, shapes, starts, cells, np.zeros_like(places))

    def only(self, rules: Rows) -> "Draws":
        places, starts = _spans(self.starts, rules)
        cells, slots = self.cells[places], self.slots[places]
        return Draws(self.catalogue, self.shapes[rules], starts, cells, slots)

    def over_cells(self, operation: np.ufunc, values: NDArray) -> NDArray:
        return operation.reduceat(values, self.starts[:-1]) if len(self.shapes) else values

    def priors(self) -> Array:
        atoms = self.over_cells(np.multiply, self.catalogue.slot_weights[self.slots])
        return self.catalogue.shape_priors[self.shapes] * atoms

    def refusals(self, truths: Truths) -> Bits:
        plain, flipped = self.catalogue.regions(self.catalogue.cell_areas[self.cells], truths)
        rows = self.catalogue.slot_rows[self.slots]
        return self.over_cells(
            np.bitwise_or, plain & truths.false[rows] | flipped & truths.true[rows]
        )

    def masks(self, truths: Truths) -> Bits:
        return ~self.refusals(truths) & np.uint64(ALL)

    def masks_in(self, states: list[State]) -> Bits:
        """Rules × states. Only the rows that these rules read are worked out."""
        catalogue = self.catalogue
        rows = catalogue.rows_read(self.cells, self.slots)
        some = Truths.of(catalogue.evaluator.only(rows).evaluate(states))
        truths = Truths(*np.empty((2, rows[-1] + 1, len(states)), np.uint64))
        truths.true[rows], truths.false[rows] = some
        return self.masks(truths)

    def tree(self, rule: int) -> Node:
        slots = self.slots[self.starts[rule] : self.starts[rule + 1]]
        return self.catalogue.tree(int(self.shapes[rule]), slots.tolist())


def _spans(starts: Rows, chosen: Rows) -> tuple[Rows, Rows]:
    """The places of the chosen spans, end to end, and where each now starts."""
    lengths = starts[chosen + 1] - starts[chosen]
    new = np.concatenate([[0], np.cumsum(lengths)])
    return np.arange(new[-1]) + np.repeat(starts[chosen] - new[:-1], lengths), new


def draw(sieve: Sieve, odds: float, shapes: Rows, turns: Array) -> tuple[Draws, Array]:
    """Fill each cell in proportion to its atoms' weights, by so many `turns` round a circle.

    With 0 turns it takes the likeliest. The bitsets round the weights, so each rule comes with
    the factor that corrects for that.
    """
    catalogue, draws = sieve.catalogue, Draws.of(sieve.catalogue, shapes)
    rule = np.repeat(np.arange(len(shapes)), np.diff(draws.starts))
    spread = turns[rule] * _STRIDES[np.arange(len(rule)) - draws.starts[rule]] % 1
    rounded = np.ones(len(rule))
    word_weights = sieve.word_weights(odds)
    for pool, alive, weights in zip(catalogue.pools, sieve.alive, word_weights, strict=True):
        (places,) = np.nonzero((draws.cells >= pool.cells.start) & (draws.cells < pool.cells.stop))
        if not len(places):
            continue
        cells, which = np.unique(draws.cells[places] - pool.cells.start, return_inverse=True)
        words = alive[cells].reshape(len(cells), -1)
        ends = np.cumsum(np.bitwise_count(words) * weights, axis=1)
        target = spread[places] * ends[which, -1]
        word = (ends[which] <= target[:, None]).sum(axis=1)
        from_end = np.ceil((ends[which, word] - target) / weights[word] - 1e-9)
        counts = np.cumsum(unpacked(words[which, word]), axis=1, dtype=np.int8)
        skipped = np.clip(counts[:, -1] - from_end, 0, counts[:, -1] - 1)
        word %= len(pool.word_weights)
        draws.slots[places] = (
            pool.slots.start + word * WORD + (counts <= skipped[:, None]).sum(axis=1)
        )
        rounded[places] = pool.word_weights[word]
    return draws, draws.over_cells(np.multiply, catalogue.slot_weights[draws.slots] / rounded)
