"""How a learner's confidence becomes a no-play, a string or a prophecy."""

from collections.abc import Sequence
from math import prod
from statistics import fmean

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...oracle.views.decisions import ToPlayString, ToProphesy
from ..learner import Learner, checked_predictions

EXPULSION = 4  # its cost in cards, beyond the penalty


def none_fits(learner: Learner, layout: Layout, hand: Sequence[Card]) -> float:
    """The chance that a no-play is true."""
    chances = checked_predictions(learner, layout, list(dict.fromkeys(hand)))
    apart = prod(1 - chance for chance in chances)
    if max(chances) >= 0.5:
        return apart
    # One rule decides all the verdicts, so they fail together more often than that.
    ideas = learner.hypotheses(layout, 5)
    together = sum(h.probability for h in ideas if not any(h.rule.accepts(c, layout) for c in hand))
    return max(apart, together)


def string_fits(learner: Learner, layout: Layout, cards: Sequence[Card]) -> float:
    chance = 1.0
    for card in cards:
        chance *= checked_predictions(learner, layout, [card])[0]
        layout = layout.play(card, True)
    return chance


def gain(due: ToPlayString, chance: float, cards: int) -> float:
    """How many cards fewer the hand is expected to hold. A wrong play adds what a right sheds."""
    loss = cards + EXPULSION if due.sudden_death else cards
    return chance * cards - (1 - chance) * loss


def best_string(
    learner: Learner, layout: Layout, due: ToPlayString, first: Card, longest: int
) -> tuple[list[Card], float]:
    """The first card and the likeliest to follow it, for as long as the gain grows."""
    string, rest = [first], list(due.cards)
    (chance,) = checked_predictions(learner, layout, string)
    rest.remove(first)
    while rest and len(string) < longest and chance > 0.5:
        layout = layout.play(string[-1], True)
        further, card = max(zip(checked_predictions(learner, layout, rest), rest, strict=True))
        if gain(due, chance * further, len(string) + 1) <= gain(due, chance, len(string)):
            break
        string.append(card)
        rest.remove(card)
        chance *= further
    return string, gain(due, chance, len(string))


def worth_prophesying(learner: Learner, layout: Layout, due: ToProphesy) -> bool:
    """A Prophet scores for the others' cards, but sheds none and may fall."""
    to_call = len(due.others) * min(due.others)  # the cards laid before someone goes out
    sure = fmean(max(p, 1 - p) for p in checked_predictions(learner, layout, DECK))
    stands = sure**to_call
    # A card earns 1 or 2. Against that stand the hand, 4 for going out, and 5 for a fall.
    return stands * (1.5 * to_call - due.own - 4) > (1 - stands) * 5
