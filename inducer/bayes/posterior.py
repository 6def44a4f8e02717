"""The model: prior × likelihood, over the rules that a search finds. `__init__.py` explains it."""

from functools import cached_property
from math import log2

import numpy as np

from ...grammar.analysis.survey import FAIR
from ...grammar.cards import DECK
from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ..coins import coin_bits, coin_chance
from ..learner import OTHER_RULE
from .catalogue import load_catalogue
from .claims import Flags
from .draws import Draws
from .evidence import Evidence

# How often a dealer turns up the starter without heeding the rule. Lower learns more from the
# starter, and is slower to accept a rule that it breaks.
ANY_STARTER = 0.25
# Dealers avoid rules that now allow no card, or few. Lower finds fair rules sooner, and unfair
# ones later.
STUCK, TIGHT = 0.1, 0.3
# For a wrong verdict in the opening, where the rule lacks a card to look back at and dealers
# differ. Higher forgives more of their habits, and keeps more false rules alive.
EXCUSED = 0.05
# The prior of a rule outside the grammar that resembles one inside. Higher is less often sure but
# wrong, and slower to be sure.
RESEMBLING = 0.05

_EVERY_CARD = np.arange(len(DECK))


class Model:
    """Some rules, and how likely each is after the evidence. Probabilities are given as log₂."""

    def __init__(self, draws: Draws, evidence: Evidence, noise: float) -> None:
        self.draws, self.evidence, self.noise = draws, evidence, noise

        # Judge the past trials, and each card now.
        now = load_catalogue().evaluator.readings([evidence.state]).repeat(len(DECK), axis=1)
        cards = np.concatenate([evidence.cards, _EVERY_CARD])
        values, refusals = draws.judge(np.hstack([evidence.readings, now]), cards)
        self.past_values, self.values_now = values[:, evidence.starts[:-1]], values[:, -len(DECK) :]
        past, refused_now = np.split(refusals, [-len(DECK)], axis=1)
        self.accepts: Flags = ~refused_now  # rules × cards

        # Rules × verdicts. A rule refuses a string if it refuses any card of it.
        firsts = evidence.starts[:-1]
        has_strings = len(firsts) < past.shape[1]
        self._refuses = np.logical_or.reduceat(past, firsts, axis=1) if has_strings else past
        wrong = self._refuses == evidence.accepted
        self.excused = np.zeros_like(wrong)
        early = evidence.in_opening
        self.excused[:, early] = wrong[:, early] & draws.unknowns(self.past_values[:, early])
        self.slips: Flags = wrong & ~self.excused

    @cached_property
    def prior(self) -> Array:
        """The grammar's probability of the rules that each draw stands for, less if unfair."""
        playable = self.accepts.sum(axis=1)
        fairness = np.where(playable == 0, STUCK, np.where(playable < FAIR, TIGHT, 1))
        return np.log2(self.draws.shares * fairness)

    @cached_property
    def likelihood(self) -> Array:
        """The probability of the starter and the verdicts under each rule."""
        slips, excused = self.slips.sum(axis=1), self.excused.sum(axis=1)
        right = len(self.evidence.accepted) - slips - excused
        of_slips = slips * log2(self.noise) if self.noise else np.where(slips, -np.inf, 0)
        of_verdicts = right * log2(1 - self.noise) + excused * log2(max(EXCUSED, self.noise))
        return self._starter_likelihood + of_verdicts + of_slips

    @cached_property
    def loose_likelihood(self) -> Array:
        """The same, if a rule is only a clue: it picks which of two bent coins is tossed."""
        return -sum((coin_bits(*side) for side in self._sides), np.zeros(len(self.draws)))

    @cached_property
    def posterior(self) -> tuple[Array, Array, float]:
        """That each rule is the secret; that the secret resembles it; that it resembles none.

        These are plain probabilities, which add up to 1.
        """
        is_secret = self.prior + self.likelihood
        resembles = self.prior + self.loose_likelihood + log2(RESEMBLING)
        neither = log2(OTHER_RULE) - coin_bits(*self._tally)
        total = np.logaddexp2.reduce(np.concatenate([is_secret, resembles, [neither]]))
        return 2 ** (is_secret - total), 2 ** (resembles - total), float(2 ** (neither - total))

    def chances(self, weights: Array) -> Array:
        """That each of the 52 cards is accepted, with these weights for the rules themselves."""
        _, resembles, neither = self.posterior
        if_refused, if_accepted = (coin_chance(*side) for side in self._sides)
        votes = (weights + resembles * (if_accepted - if_refused)) @ self.accepts
        votes += resembles @ if_refused + neither * coin_chance(*self._tally)
        return np.clip(votes / (weights.sum() + resembles.sum() + neither), 0, 1)

    @cached_property
    def _starter_likelihood(self) -> Array:
        """Against 1 for a starter that is any card at random."""
        if not (starter := self.evidence.starter):
            return np.zeros(len(self.draws))
        allowed = self.draws.starters
        chance = allowed[:, starter.index] / np.maximum(allowed.sum(axis=1), 1)
        return np.log2(ANY_STARTER + (1 - ANY_STARTER) * chance * len(DECK))

    @cached_property
    def _tally(self) -> tuple[int, int]:
        accepted = self.evidence.accepted
        return int(accepted.sum()), int((~accepted).sum())

    @cached_property
    def _sides(self) -> list[tuple[Rows, Rows]]:
        """The dealer's acceptances and refusals where each rule refuses, and where it accepts."""
        accepted = np.count_nonzero(self._refuses & self.evidence.accepted, axis=1)
        refused = np.count_nonzero(self._refuses, axis=1) - accepted
        return [(accepted, refused), (self._tally[0] - accepted, self._tally[1] - refused)]
