"""Rules that a search has drawn, and their verdicts.

Whatever its form, a rule is held as *clauses*. A clause is three tests, and the rule refuses a
card when all three of some clause hold. So `if A then B else C` is (A, not B, true) and
(not A, not C, true), and where a test is unknown the rule accepts, as the language says.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...grammar.core.operators import Array
from ...grammar.core.plays import BatchEvaluator, Rows
from ...grammar.language.syntax import Node
from .catalogue import load_catalogue
from .claims import UNKNOWN, Codes, Flags, coded

_BLOCK = 2000  # plays judged at a time, to bound the memory


@dataclass(frozen=True, eq=False)
class Draws:
    """A sample of the prior that leaves out the rules which do not fit."""

    clauses: Rows  # of all the rules, end to end
    lengths: Rows  # how many clauses each rule has
    priors: Array  # each rule's own probability under the grammar
    shares: Array  # the probability of all the rules that it stands for
    fits: Array  # its likelihood on the plays that the search saw
    tree: Callable[[int], Node]
    with_common_tests: bool = False  # whether their numbers are worked out too, used or not

    def __len__(self) -> int:
        return len(self.lengths)

    @staticmethod
    def joined(parts: Sequence["Draws"]) -> "Draws":
        firsts = np.cumsum([0, *map(len, parts)])

        def tree(rule: int) -> Node:
            part = int(np.searchsorted(firsts, rule, side="right")) - 1
            return parts[part].tree(rule - firsts[part])

        fields = ((p.clauses, p.lengths, p.priors, p.shares, p.fits) for p in parts)
        clauses, lengths, priors, shares, fits = map(np.concatenate, zip(*fields, strict=True))
        return Draws(clauses, lengths, priors, shares, fits, tree)

    def only(self, rules: Rows) -> "Draws":
        clauses = self.clauses[spans(self._starts[rules], self.lengths[rules])]
        weights = self.priors[rules], self.shares[rules], self.fits[rules]
        return Draws(clauses, self.lengths[rules], *weights, lambda n: self.tree(int(rules[n])))

    @cached_property
    def identities(self) -> Rows:
        """The same number for each draw of the same rule."""
        seen: dict[bytes, int] = {}
        rules = np.split(self.clauses, self._starts[1:])
        return np.array([seen.setdefault(rule.tobytes(), len(seen)) for rule in rules])

    @cached_property
    def starters(self) -> Flags:
        """Rules × cards: those that each allows as the starter."""
        return ~self.refusals(load_catalogue().starter_values[self._numbers])

    def judge(self, readings: Array, cards: Rows) -> tuple[Codes, Flags]:
        """The `values` and the `refusals` of any number of plays, each with a state and a card."""
        blocks = (slice(first, first + _BLOCK) for first in range(0, len(cards), _BLOCK))
        values = [self.values(readings[:, some], cards[some, None]) for some in blocks]
        return np.hstack(values), np.hstack([self.refusals(block) for block in values])

    def values(self, readings: Array, cards: Rows) -> Codes:
        """Numbers × plays, for each state and card: those that are in use."""
        found = coded(self._evaluator.from_readings(readings, cards))
        return found.reshape(len(found), -1)

    def refusals(self, values: Codes) -> Flags:
        """Rules × plays, from those `values`."""
        holds = load_catalogue().claims.holds(self._tests[0], values[self._rows])
        return self._in_some_clause(holds, np.bitwise_and)

    def common_tests_hold(self, values: Codes) -> Flags:
        """The catalogue's common tests × plays."""
        catalogue = load_catalogue()
        return catalogue.claims.holds(catalogue.common_tests, values[self._common_rows])

    def unknowns(self, values: Codes) -> Flags:
        """Rules × plays: whether any part of the rule is unknown."""
        return self._in_some_clause(values[self._rows] == UNKNOWN, np.bitwise_or)

    def _in_some_clause(self, flags: Flags, within_clause: np.ufunc) -> Flags:
        first, second, third = np.packbits(flags, axis=1)[self._tests[1].T]
        by_clause = within_clause(within_clause(first, second), third)
        by_rule = np.bitwise_or.reduceat(by_clause, self._starts)
        return np.unpackbits(by_rule, axis=1, count=flags.shape[1]).view(bool)

    @cached_property
    def _starts(self) -> Rows:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def _tests(self) -> tuple[Rows, Rows]:
        """The tests that are used, and the clauses as places among them."""
        tests, places = np.unique(self.clauses, return_inverse=True)
        return tests, places.reshape(-1, 3)

    @cached_property
    def _numbers(self) -> Rows:
        """The numbers that `values` has rows for."""
        used = load_catalogue().claims.numbers[self._tests[0] >> 1]
        if self.with_common_tests:
            return np.union1d(used, load_catalogue().common_numbers)
        return np.unique(used)

    @cached_property
    def _rows(self) -> Rows:
        """For each test that is used, its number's row."""
        return np.searchsorted(self._numbers, load_catalogue().claims.numbers[self._tests[0] >> 1])

    @cached_property
    def _common_rows(self) -> Rows:
        return np.searchsorted(self._numbers, load_catalogue().common_numbers)

    @cached_property
    def _evaluator(self) -> BatchEvaluator:
        return load_catalogue().evaluator.only(self._numbers)


def clauses_of(*clauses: tuple[NDArray | int, NDArray | int, NDArray | int]) -> Rows:
    """Clauses of many rules at once: each test is one for all the rules, or one for each."""
    tests = np.broadcast_arrays(*(test for clause in clauses for test in clause))
    return np.stack(tests, axis=-1).reshape(-1, 3)


def spans(starts: Rows, lengths: Rows) -> Rows:
    """The places in these spans, end to end.

    >>> spans(np.array([7, 2]), np.array([3, 2])).tolist()
    [7, 8, 9, 2, 3]
    """
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
