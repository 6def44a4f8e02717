"""The floor that every other learner must beat."""

from collections.abc import Sequence
from random import Random

from ...grammar.cards import Card
from ...grammar.errors import require
from ...grammar.layout import Layout
from ..learner import Learner, checked_hand


class RandomLearner(Learner):
    """Learns nothing: every card is a toss-up."""

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        require(layout, Layout)
        return [0.5] * len(cards)

    def choose(self, layout: Layout, hand: Sequence[Card]) -> Card:
        return Random(f"{self.seed} {layout}").choice(checked_hand(hand))
