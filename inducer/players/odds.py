"""How a learner's confidence becomes a no-play, a string, a prophecy or a pass."""

from collections.abc import Sequence
from math import prod
from statistics import fmean

import numpy as np

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...oracle.views.decisions import Stake, ToPlayString, ToProphesy
from ..learner import Learner, checked_predictions

EXPULSION = 4  # its cost in cards, beyond the penalty
_ROUNDING = 1e-9  # expected tokens that differ by less are a tie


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
    sure = fmean(_sureness(learner, layout))
    stands = sure**to_call
    # A card earns 1 or 2. Against that stand the hand, 4 for going out, and 5 for a fall.
    return stands * (1.5 * to_call - due.own - 4) > (1 - stands) * 5


def worth_calling(learner: Learner, layout: Layout, stake: Stake, sure: float) -> bool:
    """Whether a call that is right with the chance `sure` should end with as many tokens as a pass.

    Each later card is taken to be like one drawn from the pack now, so what the learner has yet to
    learn is left out. It learns as much from a pass as from a call.
    """
    if not stake.loses_all:
        return sure >= 0.5  # it wins one or loses one, whatever comes later
    tokens = stake.tokens
    if sure * (tokens + 1) >= tokens:
        # It would pay even on the last card. Later cards only add time to make up for a loss.
        return True
    final = final_tokens(_sureness(learner, layout), stake.later_calls, most=tokens + 1)
    return sure * final[tokens + 1] + (1 - sure) * final[0] >= final[tokens] - _ROUNDING


def final_tokens(sureness: Sequence[float], calls: int, most: int) -> list[float]:
    """For 0 to `most` tokens in hand, how many the best play of so many calls is expected to leave.

    Each call is right with a chance drawn from `sureness`, which is known before calling or
    passing. A wrong call loses all. With two tosses of a coin to go, a player with three passes:

    >>> final_tokens([0.5], calls=2, most=3)
    [0.75, 1.25, 2.0, 3.0]
    """
    sure = np.array(sureness)[:, np.newaxis]  # a row for each card, a column for each holding
    final = np.arange(most + calls + 1, dtype=float)  # with no call left, the tokens are final
    for _ in range(calls):  # back from the end; each step needs one holding fewer
        passing = final[:-1]
        calling = sure * final[1:] + (1 - sure) * final[0]
        final = np.maximum(passing, calling).mean(axis=0)
    return final.tolist()


def _sureness(learner: Learner, layout: Layout) -> list[float]:
    """For each card of the pack, the chance that the likelier call is right."""
    return [max(p, 1 - p) for p in checked_predictions(learner, layout, DECK)]
