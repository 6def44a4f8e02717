"""How a learner's confidence becomes a no-play, a string or a prophecy."""

from collections.abc import Sequence
from math import prod
from statistics import fmean

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...oracle.moves import LONGEST_STRING
from ...oracle.views import NewEleusisView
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


def gain(view: NewEleusisView, chance: float, cards: int) -> float:
    """How many cards fewer the hand is expected to hold. A wrong play adds what a right sheds."""
    return chance * cards - (1 - chance) * (cards + EXPULSION * (not view.until_sudden_death))


def best_string(
    learner: Learner, view: NewEleusisView, first: Card, longest: int = LONGEST_STRING
) -> tuple[list[Card], float]:
    """The first card and the likeliest to follow it, for as long as the gain grows."""
    string, layout, rest = [first], view.layout, list(view.hand)
    (chance,) = checked_predictions(learner, layout, string)
    rest.remove(first)
    while rest and len(string) < longest and chance > 0.5:
        layout = layout.play(string[-1], True)
        further, card = max(zip(checked_predictions(learner, layout, rest), rest, strict=True))
        if gain(view, chance * further, len(string) + 1) <= gain(view, chance, len(string)):
            break
        string.append(card)
        rest.remove(card)
        chance *= further
    return string, gain(view, chance, len(string))


def worth_prophesying(learner: Learner, view: NewEleusisView) -> bool:
    """A Prophet scores for the others' cards, but sheds none and may fall."""
    out = (view.seat, *view.expelled)
    others = [size for seat, size in enumerate(view.hand_sizes) if seat not in out]
    to_call = len(others) * min(others)
    sure = fmean(max(p, 1 - p) for p in checked_predictions(learner, view.layout, DECK))
    stands = sure**to_call
    return stands * (1.5 * to_call - len(view.hand) - 4) > (1 - stands) * 5
