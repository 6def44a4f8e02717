"""Bayesian induction: every rule of the grammar that fits, weighed by its prior."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Self

import numpy as np

from ...grammar.cards import Card
from ...grammar.core.operators import Array
from ...grammar.errors import require
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...support.errors import EleusisError
from ..learner import Hypothesis, Learner, behave_alike, checked_hand
from .nearest import SLIP_BITS, nearest
from .posterior import Posterior
from .wording import pruned, worded

RULED_OUT = 0.002  # not 0, since rules are grouped on a sample of lines
CONTRAST = 0.3  # in bits, for a first card that is wholly unlike the starter
CURIOSITY = 0.02  # in bits, for making a rank the last card for the first time
SPARE = 0.001  # in bits, for each card of that rank in hand: a varied hand can test more
EXTRA_GROUPS = 4
NOTHING_FITS = 0.02  # when all the rules together are less likely than this

_posterior = lru_cache(maxsize=2)(Posterior)


class Bayes(Learner):
    """`noise` is the chance that the dealer slips on any one verdict."""

    def __init__(self, seed: int = 0, noise: float = 0.0) -> None:
        super().__init__(seed)
        if not 0 <= noise < 0.5:
            raise EleusisError("noise is a probability from 0 to under 0.5, such as 0.02")
        self.noise = noise
        self._wrong: tuple[tuple[Rule, Layout], ...] = ()

    def ruling_out(self, rule: Rule, layout: Layout) -> Self:
        wiser = copy(self)
        wiser._wrong = (*self._wrong, (rule, layout))
        return wiser

    def _beliefs(self, layout: Layout) -> tuple[Posterior, Array]:
        """The posterior, and a factor for each draw that may have been ruled out."""
        posterior = _posterior(require(layout, Layout), self.seed, self.noise)
        factors = np.ones(len(posterior.weights))
        for rule, since in self._wrong:
            factors[posterior.alike(rule, since)] = RULED_OUT
        return posterior, factors

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        posterior, factors = self._beliefs(layout)
        chances = posterior.chances(posterior.weights * factors)
        return [float(chances[require(card, Card).index]) for card in cards]

    def choose(self, layout: Layout, hand: Sequence[Card]) -> Card:
        """The least certain card. Where all are nearly sure, one that tries something new."""
        chances = np.clip(self.predict(layout, checked_hand(hand)), 1e-12, 1 - 1e-12)
        entropy = -chances * np.log2(chances) - (1 - chances) * np.log2(1 - chances)
        followed = Counter(card.rank for card in layout.line)
        unvisited = np.array([1 / (1 + followed[card.rank]) for card in hand])
        spare = np.array([sum(other.rank == card.rank for other in hand) for card in hand])
        worth = entropy + CURIOSITY * chances * unvisited + SPARE * spare
        if len(layout) == 1 and layout.line:
            # The opening never comes again, and it alone tells a line in pairs from a look back.
            worth += CONTRAST * np.array([_contrast(card, layout.line[0]) for card in hand])
        return hand[int(worth.argmax())]

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        """Rules that behave alike from here on are one hypothesis, under its shortest wording."""
        posterior, factors = self._beliefs(layout)
        weights, merits = posterior.weights * factors, posterior.merits * factors
        total = weights.sum() * (1 + 1e-9) + posterior.other
        weights = weights * (merits > 0)
        if weights.sum() < NOTHING_FITS * total:
            return _nearest(layout)[: max(count, 0)]
        found: list[Hypothesis] = []
        for _ in range(count + EXTRA_GROUPS if count > 0 else 0):
            enough = len(found) >= count and found[count - 1].probability >= weights.sum() / total
            if enough or not merits.any():
                break
            leader = int(merits.argmax())
            rule = worded(posterior.wording(leader)[0])
            alike = posterior.alike(rule, layout)
            if not any(behave_alike(wrong, rule, since) for wrong, since in self._wrong):
                found.append(Hypothesis(rule, float(weights[alike].sum() / total)))
                found.sort(key=lambda hypothesis: -hypothesis.probability)
            weights, merits = weights * ~alike, merits * ~alike
            merits[leader] = 0
        return [Hypothesis(pruned(h.rule), h.probability) for h in found[:count]]


def _contrast(a: Card, b: Card) -> float:
    return ((a.color != b.color) + (a.parity != b.parity)) / 2


def _nearest(layout: Layout) -> list[Hypothesis]:
    """Rather than some long table that happens to fit, a short rule that nearly does."""
    rules = [(worded(tree), bits) for tree, bits in nearest(layout)]
    slips = [(rule, bits, len(rule.contradictions(layout))) for rule, bits in rules]
    best = min(slips, key=lambda entry: (not entry[2], entry[1] + SLIP_BITS * entry[2]))
    return [Hypothesis(pruned(best[0]), 0.0)]
