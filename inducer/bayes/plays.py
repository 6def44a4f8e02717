"""Up to 64 plays, with every test's behaviour on them as the bits of one word.

A test suits a set of plays if it is wrong on none of them, which is one AND. The search consists
of little else.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...grammar.core.plays import Rows
from .catalogue import load_catalogue
from .claims import WORD, Bits
from .evidence import Evidence

Fits = NDArray[np.float32]  # likelihoods, where being right on every play is 1

# Refusals in the opening that a test may leave unexplained. More suit stricter openings, and crowd
# a short line's search with tests that look back past its start.
MOST_EXCUSED = 3
_NEGLIGIBLE = 1e-25  # arithmetic on the smallest floats is slow


class Plays:
    """Some verdicts of the evidence, and the tests of so many claims. A slip weighs `odds`."""

    def __init__(
        self, evidence: Evidence, verdicts: Sequence[int], claims: int, odds: float
    ) -> None:
        self.odds = odds
        spans = [range(*evidence.starts[verdict : verdict + 2]) for verdict in verdicts]
        values = evidence.values([trial for span in spans for trial in span])
        self.holds = load_catalogue().claims.bits(values, claims)  # for each test
        fails = opposites(self.holds)

        # A verdict has the bit of its first trial. Of a string, a test holds if it does of every
        # card, and as a rule it refuses the string if it fails on any.
        every = accepted = opening = strings = place = 0
        for verdict, span in zip(verdicts, spans, strict=True):
            bit = 1 << place
            every |= bit
            accepted |= bit if evidence.accepted[verdict] else 0
            opening |= bit if evidence.in_opening[verdict] else 0
            if len(span) > 1:
                strings |= bit
                cards, first = np.uint64(((1 << len(span)) - 1) << place), np.uint64(bit)
                self.holds = self.holds & ~cards | (self.holds & cards == cards) * first
                fails = fails & ~cards | (fails & cards != 0) * first
            place += len(span)
        self.every, self.accepted = np.uint64(every), np.uint64(accepted)
        self._strings = np.uint64(strings)

        # Unknown accepts. In the opening the likelihood may excuse that, so a few are let pass.
        refused = self.every ^ self.accepted
        unknown = ~(fails | opposites(fails)) & refused
        excused = unknown & np.uint64(opening)
        excused *= np.bitwise_count(excused) <= MOST_EXCUSED
        self.wrong, self._undecided = (fails ^ refused) & ~excused, unknown ^ excused

    def fit(self, wrong: Bits) -> Fits:
        """The likelihood of being wrong on these plays."""
        if self.odds:
            return _powers(self.odds).take(np.bitwise_count(wrong))
        return (wrong == 0).astype(np.float32)

    def fits(self, regions: Bits, tests: Rows) -> Fits:
        """Regions × tests: how well each test does on each set of plays."""
        return self.fit(regions[..., None] & self.wrong[tests])

    def fit_as_condition(self, tests: Rows, regions: Bits | np.uint64) -> Fits:
        """A condition that is unknown accepts, whatever the branches say."""
        fit = self.fit(self._undecided[tests] & regions)
        if self._strings:
            fit *= self.fit_of_split_strings(self.holds[tests] | self.holds[tests ^ 1] | ~regions)
        return fit

    def fit_of_split_strings(self, covered: Bits) -> Fits:
        """A string whose cards go to different branches is in no region, so it counts as a coin.

        If it were free, `[true, true, true]` would explain any refused string. The model, which
        judges whole rules, has the last word.
        """
        return self.by_chance(self._strings & ~covered)

    def by_chance(self, regions: Bits) -> Fits:
        """The fit of a test that tosses a coin."""
        return _powers((1 + self.odds) / 2).take(np.bitwise_count(regions))


def opposites(by_test: NDArray) -> NDArray:
    """Along the last axis, each test changes places with its opposite."""
    swapped = np.empty_like(by_test)
    swapped[..., 0::2], swapped[..., 1::2] = by_test[..., 1::2], by_test[..., 0::2]
    return swapped


def tests_of(claims: Rows) -> Rows:
    tests = np.repeat(2 * claims, 2)
    tests[1::2] += 1
    return tests


@cache
def _powers(base: float) -> Fits:
    powers = base ** np.arange(WORD + 1.0)
    return np.where(powers < _NEGLIGIBLE, 0, powers).astype(np.float32)
