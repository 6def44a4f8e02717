"""eleusis arena run --learner improver.py --series --rules 'lab-1/train/*_easy_card' --repeats 1

A learner that improves: it finds only rules about the card alone, and at first knows none.
"""

from collections import Counter
from functools import cache
from itertools import permutations

from eleusis import Card, Hypothesis, Learner, parse_rule

SUITS = ["clubs", "diamonds", "hearts", "spades"]
CARDS = {(rank, suit): Card(rank, suit) for suit in SUITS for rank in range(1, 14)}
SURENESS = 0.9  # that the secret is among its ideas, while any of them fits


def variations(cards):
    """The same set of cards, with the suits changed round and the ranks moved up."""
    for suits in permutations(SUITS):
        new = dict(zip(SUITS, suits, strict=True))
        for step in range(13):
            yield frozenset(CARDS[(c.rank + step) % 13 + 1, new[c.suit]] for c in cards)


@cache
def rule_of(cards):
    return parse_rule("card in {" + ", ".join(map(str, sorted(cards))) + "}")


class Improver(Learner):
    """It expects the secret to accept a set of cards like those that it has seen."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.ideas = Counter()

    def round_ended(self, record):
        self.ideas.update(variations(record.rule.playable(record.layout)))

    def hypotheses(self, layout, count=5):
        accepted = set(layout.line)
        refused = {card for event in layout.events for card in getattr(event, "cards", ())}
        alive = Counter(
            {s: n for s, n in self.ideas.items() if accepted <= s and refused.isdisjoint(s)}
        )
        share = SURENESS / (alive.total() or 1)
        return [Hypothesis(rule_of(cards), share * n) for cards, n in alive.most_common(count)]
