"""A learner holds beliefs about the rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, log2
from typing import Protocol

from ..grammar.analysis.compare import compare
from ..grammar.cards import Card
from ..grammar.constraints import Constraint, constraints
from ..grammar.errors import require
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..support.errors import EleusisError
from .coins import coin_bits, coin_chance
from .usage import note_use

OTHER_RULE = 0.03  # the prior chance that the rule is none that the learner can name
_COMPARING_BUDGET = 10_000


@dataclass(frozen=True)
class Hypothesis:
    rule: Rule
    probability: float

    def __post_init__(self) -> None:
        require(self.rule, Rule)
        if not 0 <= self.probability <= 1 + 1e-6:
            raise EleusisError(f"a probability is from 0 to 1, not {self.probability}")


class FinishedRound(Protocol):
    """A round's record, as far as learners need it. It also has `moves`, `guesses` and `scores`."""

    @property
    def rule(self) -> Rule | None:
        """The secret. Dominoes have none."""
        ...

    @property
    def layout(self) -> Layout: ...


class Learner:
    """Override `hypotheses`, `predict` or both. Every method has a default.

    Answers depend on the seed, the layout and what `round_ended` was shown, never on other calls.
    The starter need not obey the rule.

    >>> class LikesRed(Learner):
    ...     def hypotheses(self, layout, count=5):
    ...         return [Hypothesis(parse_rule("card is red"), 0.5)]
    >>> LikesRed().predict(Layout.parse("5H"), [Card.parse("9D"), Card.parse("9S")])
    [0.75, 0.25]
    """

    seed = 0

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        note_use(type(self))

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        """Up to `count` rules, best first. What is missing from 1 means "some other rule"."""
        return []

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        """For each card, the probability that it is accepted next."""
        return vote(self.hypotheses(layout, 20), layout, cards)

    def choose(self, layout: Layout, hand: Sequence[Card]) -> Card:
        """The card that teaches most: the one whose verdict is least sure."""
        chances = zip(hand, checked_predictions(self, layout, checked_hand(hand)), strict=True)
        return min(chances, key=lambda pair: abs(pair[1] - 0.5))[0]

    def ruling_out(self, rule: Rule, layout: Layout) -> "Learner":
        """A learner that also knows that the secret differs from this rule after that layout."""
        return _RulingOut(self, [(rule, layout)])

    def round_ended(self, record: FinishedRound) -> None:
        """In a series it is shown each round afterwards, secret and all, to learn from."""


class _RulingOut(Learner):
    def __init__(self, learner: Learner, wrong: list[tuple[Rule, Layout]]) -> None:
        super().__init__(learner.seed)
        self._learner, self._wrong = learner, wrong

    def ruling_out(self, rule: Rule, layout: Layout) -> Learner:
        return _RulingOut(self._learner, [*self._wrong, (rule, layout)])

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        return self._learner.predict(layout, cards)

    def choose(self, layout: Layout, hand: Sequence[Card]) -> Card:
        return self._learner.choose(layout, hand)

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        # Ask for spares, drop those that are ruled out, and share their probability among the rest.
        found = self._learner.hypotheses(layout, count + 4 * len(self._wrong))
        kept = [h for h in found if not any(behave_alike(r, h.rule, at) for r, at in self._wrong)]
        left = 1 - sum(h.probability for h in found) + sum(h.probability for h in kept)
        return [Hypothesis(h.rule, min(h.probability / max(left, 1e-9), 1)) for h in kept[:count]]


def checked_hand(hand: Sequence[Card]) -> Sequence[Card]:
    if not hand:
        raise EleusisError("there is no card to choose from")
    return hand


def checked_predictions(learner: Learner, layout: Layout, cards: Sequence[Card]) -> list[float]:
    chances = list(learner.predict(layout, cards))
    if len(chances) != len(cards) or not all(map(isfinite, chances)):
        name = type(learner).__name__
        raise EleusisError(f"{name}.predict must give one probability for each card")
    return chances


def behave_alike(a: Rule, b: Rule, layout: Layout, budget: int = _COMPARING_BUDGET) -> bool:
    """Whether a short search finds no difference from this layout on."""
    since = a.judged_from(layout)
    return compare(a, b, since, budget=budget).verdict != "different"


def vote(hypotheses: Sequence[Hypothesis], layout: Layout, cards: Sequence[Card]) -> list[float]:
    """Each rule votes with its probability, and "some other rule" with the rate of acceptance."""
    rate = acceptance_rate(constraints(layout))
    other = max(0.0, 1 - sum(hypothesis.probability for hypothesis in hypotheses)) * rate
    return [
        min(1.0, other + sum(h.probability for h in hypotheses if h.rule.accepts(card, layout)))
        for card in cards
    ]


def acceptance_rate(evidence: Sequence[Constraint]) -> float:
    accepted = sum(constraint.accepted for constraint in evidence)
    return float(coin_chance(accepted, len(evidence) - accepted))


def other_rule_bits(evidence: Sequence[Constraint]) -> float:
    """The length of "some other rule": it spells out the verdicts as tosses of a bent coin."""
    accepted = sum(constraint.accepted for constraint in evidence)
    return float(coin_bits(accepted, len(evidence) - accepted)) - log2(OTHER_RULE)
