"""The player that acts on a learner's beliefs."""

from collections.abc import Sequence
from contextlib import suppress
from math import expm1, log2
from random import Random
from typing import TypeVar

from ...grammar.cards import Card
from ...grammar.errors import RuleError
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...oracle.moves import (
    LONGEST_STRING,
    Call,
    Guess,
    Move,
    Pass,
    Play,
    Prophesy,
    ShowHand,
    play_of,
)
from ...oracle.views import CardView, DelfyView, ExpressView, NewEleusisView, SoloView, View
from ..learner import Learner, checked_predictions
from . import odds
from .player import Player

TURNS_FOR_A_BIT = 2.0  # to halve the doubt in a hypothesis, the cost of later guesses included

_T = TypeVar("_T")


class LearnerPlayer(Player):
    """It plays the likeliest card, and calls the likelier side. At dominoes it moves at random.

    In Solo it plays the card that teaches most, and guesses when that beats waiting.
    In New Eleusis, unless it is `plain`, it plays strings and prophesies when it is sure enough.
    """

    def __init__(self, learner: Learner, seed: int, plain: bool = False) -> None:
        self.learner, self._plain = learner, plain
        self._ties = Random(seed)
        self._guessed: Rule | None = None
        self._heard = 0  # wrong guesses at the table

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if not isinstance(view, CardView):
            return self._ties.choice(legal)
        if isinstance(view, SoloView) and isinstance(legal[0], Play):
            return self._solo(view)
        if isinstance(view, ExpressView):
            self._hear(view)
        if view.may_guess:
            best = self.learner.hypotheses(view.layout, 1)
            return Guess(str(best[0].rule)) if best else legal[0]
        if isinstance(view, DelfyView) and view.card:
            return self._call(odds.string_fits(self.learner, view.layout, [view.card]))
        if isinstance(view, NewEleusisView) and view.stage != "pick":
            return self._new_eleusis(view)
        cards = [move.card for move in legal if isinstance(move, Play)]
        card, chance = self._best_card(view.layout, cards)
        if (
            isinstance(view, ExpressView)
            and odds.none_fits(self.learner, view.layout, cards) > chance
        ):
            return ShowHand(view.hand)
        return Play(card)

    def _hear(self, view: ExpressView) -> None:
        for guess in view.wrong_guesses[self._heard :]:
            with suppress(RuleError):  # a pupil may have guessed in plain words
                self.learner = self.learner.ruling_out(parse_rule(guess), view.layout)
        self._heard = len(view.wrong_guesses)

    def _new_eleusis(self, view: NewEleusisView) -> Move:
        learner, layout = self.learner, view.layout
        if view.stage == "prophesy":
            return (
                Prophesy() if not self._plain and odds.worth_prophesying(learner, view) else Pass()
            )
        if view.stage == "call":
            chance_of = odds.none_fits if view.no_play else odds.string_fits
            return self._call(chance_of(learner, layout, view.offered))
        first, _ = self._best_card(layout, view.hand)
        string, gain = odds.best_string(learner, view, first, 1 if self._plain else LONGEST_STRING)
        no_play = odds.gain(view, odds.none_fits(learner, layout, view.hand), 4)
        return ShowHand(view.hand) if no_play > gain else play_of(string)

    def _solo(self, view: SoloView) -> Move:
        if self._guessed:  # or the game would be over
            self.learner = self.learner.ruling_out(self._guessed, view.layout)
        self._guessed, chooser = None, self.learner
        for best in self.learner.hypotheses(view.layout, 1)[:1] if view.may_guess else []:
            if worth_guessing(best.probability, view.worth, view.penalty):
                # The card matters only if the guess is wrong.
                self._guessed, chooser = best.rule, chooser.ruling_out(best.rule, view.layout)
        guess = str(self._guessed) if self._guessed else None
        return Play(chooser.choose(view.layout, view.hand), guess)

    def _best_card(self, layout: Layout, cards: Sequence[Card]) -> tuple[Card, float]:
        chances = checked_predictions(self.learner, layout, cards)
        return self._likeliest(cards, chances), max(chances)

    def _call(self, chance: float) -> Move:
        return self._likeliest([Call(True), Call(False)], [chance, 1 - chance])

    def _likeliest(self, choices: Sequence[_T], chances: Sequence[float]) -> _T:
        best = max(chances) - 1e-9
        return self._ties.choice([c for c, p in zip(choices, chances, strict=True) if p >= best])


def worth_guessing(chance: float, worth: int, penalty: int) -> bool:
    """Whether guessing has the higher expected score, when a right guess now scores `worth`."""
    if chance <= 0:
        return False
    delay = TURNS_FOR_A_BIT * max(log2(1 / chance), 1e-9)

    def later(worth: int) -> float:
        """The expected score after this turn, if the rest of the wait is exponential."""
        left = max(worth - 1, 0)
        return left + delay * expm1(-left / delay)

    return chance * worth + (1 - chance) * later(worth - penalty) >= later(worth)
