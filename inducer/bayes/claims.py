"""Yes-or-no questions about a play, each a predicate applied to a number.

In `abs(card.rank - last.rank) <= 3` the number is the gap and the predicate is `x <= 3`. The core
works out a few thousand numbers, and a hundred thousand claims then cost a few table lookups.

A claim gives two *tests*: test 2n is claim n, and test 2n + 1 is its opposite, so `test ^ 1`
negates. Where the number is unknown, neither holds.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows

Bits: TypeAlias = NDArray[np.uint64]  # sets of plays, with a bit for each
Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint8]  # values of numbers, as places in VALUES

WORD = 64  # the plays that fit into one set
TRUE, FALSE = 0, 1  # the tests that always hold and never do
VALUES = np.arange(-32, 223)  # a value beyond these is taken as the nearest
UNKNOWN = len(VALUES)
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # multiplying by this hashes a set of plays


def coded(values: Array) -> Codes:
    return np.where(
        np.isnan(values), UNKNOWN, np.clip(values, VALUES[0], VALUES[-1]) - VALUES[0]
    ).astype(np.uint8)


class Claims:
    """Claim n applies predicate `predicates[n]` to number `numbers[n]`.

    `truths` says of each predicate at which of the VALUES it holds, and `bounds` has the codes of
    each number's lowest and highest value.
    """

    def __init__(self, numbers: Rows, predicates: Rows, truths: Flags, bounds: Codes) -> None:
        self.numbers, self.predicates = numbers, predicates
        # A row for each predicate and for its opposite; in the last column, unknown, both fail.
        both = np.stack([truths, ~truths], axis=1).reshape(-1, len(VALUES))
        self._truths = np.pad(both, [(0, 0), (0, 1)])

        # Each number has a slot for each of its values, and one more for unknown.
        self._lows, highs = bounds.T
        self._widths = highs - self._lows + 1
        self._slots = np.concatenate([[0], np.cumsum(self._widths.astype(np.intp) + 1)])

        # A claim holds on runs of slots. Keep the edges of the runs.
        codes = np.arange(UNKNOWN, dtype=np.uint8)
        possible = (codes >= self._lows[:, None]) & (codes <= highs[:, None])
        edges, counts = [], [[0]]
        for some in np.array_split(np.arange(len(numbers)), 32):  # to bound the memory
            runs = np.pad(truths[predicates[some]] & possible[numbers[some]], [(0, 0), (1, 1)])
            is_edge = runs[:, 1:] != runs[:, :-1]
            claims, places = np.nonzero(is_edge)
            edges.append((self._slots[:-1] - self._lows)[numbers[some[claims]]] + places)
            counts.append(is_edge.sum(axis=1))
        self._edges, self._first_edges = np.concatenate(edges), np.concatenate(counts).cumsum()

    def __len__(self) -> int:
        return len(self.numbers)

    def holds(self, tests: Rows, values: Codes) -> Flags:
        """Tests × plays. `values` has a row for each test, with the values of its number."""
        rows = 2 * self.predicates[tests >> 1] + (tests & 1)
        return self._truths.take(rows[:, None] * (UNKNOWN + 1) + values)

    def bits(self, values: Codes, count: int) -> Bits:
        """For the tests of the first `count` claims, the plays on which each holds.

        `values` is numbers × plays. Each play lies in one slot of a number, so the plays in a run
        of slots are the difference (xor) between two running totals of the slots.
        """
        used = self.numbers[:count].max() + 1
        places = np.minimum(values[:used] - self._lows[:used, None], self._widths[:used, None])
        slots = np.zeros(self._slots[used], np.uint64)
        plays = np.uint64(1) << np.arange(values.shape[1], dtype=np.uint64)
        np.add.at(slots, (self._slots[:used, None] + places).ravel(), np.tile(plays, used))
        known = plays.sum() ^ slots[self._slots[1 : used + 1] - 1]

        at_edges = _running_xor(slots).take(self._edges[: self._first_edges[count]])
        totals = _running_xor(at_edges).take(self._first_edges[: count + 1])
        true = totals[1:] ^ totals[:-1]
        return np.stack([true, true ^ known.take(self.numbers[:count])], axis=1).ravel()


def _running_xor(bits: Bits) -> Bits:
    """At each place, the xor of all that comes before it."""
    totals = np.zeros(len(bits) + 1, np.uint64)
    np.bitwise_xor.accumulate(bits, out=totals[1:])
    return totals
