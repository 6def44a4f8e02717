"""What the searching learners share: from a few candidate rules to beliefs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...grammar.analysis.wording import worded
from ...grammar.cards import Card
from ...grammar.constraints import constraints
from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ..learner import Hypothesis, Learner, behave_alike, other_rule_bits, vote

KEPT = 12  # rules on a shortlist
SLIP_BITS = 7  # what a contradiction costs, in the choice of the nearest rule


class ShortlistLearner(Learner, ABC):
    """If no candidate fits, the hypotheses are the nearest, each with probability 0."""

    @staticmethod
    @abstractmethod
    def candidates(layout: Layout, seed: int) -> Iterable[tuple[Node, float]]:
        """A few rules, each with its length in bits."""

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        return vote(_weighed(type(self), layout, self.seed)[0], layout, cards)

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        weighed, fits = _weighed(type(self), layout, self.seed)
        # Rules that behave alike from here on are one hypothesis, under the likeliest of them.
        groups: dict[Rule, float] = {}
        for hypothesis in weighed:
            rule = hypothesis.rule
            near = (other for other in groups if other.mask(layout) == rule.mask(layout))
            first = next((other for other in near if behave_alike(other, rule, layout)), rule)
            groups[first] = groups.get(first, 0.0) + hypothesis.probability
        ranked = sorted(groups.items(), key=lambda pair: -pair[1])[: max(count, 0)]
        return [Hypothesis(rule, probability if fits else 0.0) for rule, probability in ranked]


@lru_cache(maxsize=8)
def _weighed(
    learner: type[ShortlistLearner], layout: Layout, seed: int
) -> tuple[list[Hypothesis], bool]:
    """The candidates that fit or else the nearest, and which of the two they are."""
    other = other_rule_bits(constraints(layout))
    rules = [(worded(tree), bits) for tree, bits in learner.candidates(layout, seed)]
    scored = [(rule, bits, len(rule.contradictions(layout))) for rule, bits in rules]
    fitting = [(rule, bits, slips) for rule, bits, slips in scored if slips == 0]
    costs = [(rule, bits + SLIP_BITS * slips) for rule, bits, slips in fitting or scored]
    costs = sorted(costs, key=lambda pair: pair[1])[:KEPT]
    # A cost of n bits weighs 2 ** -n. Counting from the least keeps that from underflowing.
    least = min([other, *(cost for _, cost in costs)])
    total = (2 ** (least - other) + sum(2 ** (least - cost) for _, cost in costs)) * (1 + 1e-9)
    return [Hypothesis(rule, 2 ** (least - cost) / total) for rule, cost in costs], bool(fitting)
