"""The learner: it answers each question from the posterior of the layout."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from ...grammar.cards import Card
from ...grammar.core.operators import Array
from ...grammar.errors import require
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...support.errors import EleusisError
from ..learner import Hypothesis, Learner, behave_alike, checked_hand
from .fitting import fitted_model
from .naming import alike, pruned, rule_of
from .nearest import nearest
from .planning import best_card
from .posterior import Model

# What is left of the belief in rules that behave like a wrong guess. They are grouped on a sample
# of lines, so 0 could lose the secret; higher goes on testing a rule that is known to be wrong.
RULED_OUT = 0.002
EXTRA_GROUPS = 4  # formed beyond those asked for: more miss fewer likely ones, and take longer
# It names no rule if all of them together are less likely than this. Lower names more long rules
# that fit by chance.
NOTHING_FITS = 0.02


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

    def _beliefs(self, layout: Layout) -> tuple[Model, Array]:
        """The model, and the belief in each of its rules once the wrong guesses are heeded."""
        model = fitted_model(require(layout, Layout), self.seed, self.noise)
        weights = model.posterior[0].copy()
        for rule, since in self._wrong:
            same = alike(model, rule, since)
            weights[same] = RULED_OUT * model.posterior[0][same]
        return model, weights

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        model, weights = self._beliefs(layout)
        chances = model.chances(weights)
        return [float(chances[require(card, Card).index]) for card in cards]

    def choose(self, layout: Layout, hand: Sequence[Card]) -> Card:
        """The least certain card. Where all are nearly sure, one that leads to a real test."""
        cards = [require(card, Card) for card in checked_hand(hand)]
        return best_card(*self._beliefs(layout), cards)

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        """Rules that behave alike from here on are one hypothesis, under its shortest wording."""
        if count < 1:
            return []
        if found := self._fitting(layout, count):
            return [Hypothesis(pruned(h.rule), h.probability) for h in found]
        rule = nearest(layout)
        return [] if self._is_ruled_out(rule) else [Hypothesis(rule, 0.0)]

    def _fitting(self, layout: Layout, count: int) -> list[Hypothesis]:
        model, weights = self._beliefs(layout)
        _, resembles, neither = model.posterior
        weights /= (weights.sum() + resembles.sum() + neither) * (1 + 1e-9)
        found: list[Hypothesis] = []
        for _ in range(count + EXTRA_GROUPS if weights.sum() >= NOTHING_FITS else 0):
            if weights.sum() <= (found[count - 1].probability if len(found) >= count else 0):
                break
            # A draw stands for many rules. Take the one that is likeliest by itself.
            leader = int((weights * model.draws.priors / model.draws.shares).argmax())
            rule = rule_of(model, leader)
            group = alike(model, rule, layout).copy()
            group[leader] = True
            # An opening that was excused may have defied its wording.
            fits = self.noise or not model.excused[leader].any() or not rule.contradictions(layout)
            if fits and not self._is_ruled_out(rule):
                found.append(Hypothesis(rule, float(weights[group].sum())))
                found.sort(key=lambda hypothesis: -hypothesis.probability)
            weights[group] = 0
        return found[:count]

    def _is_ruled_out(self, rule: Rule) -> bool:
        return any(behave_alike(wrong, rule, since) for wrong, since in self._wrong)
