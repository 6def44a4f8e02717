"""The player that acts on a learner's beliefs."""

from collections.abc import Sequence
from contextlib import suppress
from math import expm1, log2
from random import Random
from typing import TypeVar

from ...grammar.cards import Card
from ...grammar.errors import RuleError
from ...grammar.layout import Layout
from ...grammar.rule import parse_rule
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
from ...oracle.views import CardView, View
from ...oracle.views.decisions import ToCall, ToGuess, ToPlay, ToPlayString, ToProphesy, ToTest
from ..learner import Hypothesis, Learner, checked_predictions
from . import odds
from .player import Player

TURNS_FOR_A_BIT = 2.0  # to halve the doubt in a hypothesis, the cost of later guesses included

_T = TypeVar("_T")


class LearnerPlayer(Player):
    """Makes each kind of decision by its learner's beliefs. It knows no game by name.

    It plays the likeliest card and calls the likelier side. Where cards are only tests, it plays
    the one that teaches most, and guesses when that beats waiting. Unless it is `plain`, it plays
    strings and prophesies when it is sure enough, and passes a call that is not worth the tokens at
    stake. With tiles it moves at random.
    """

    def __init__(self, learner: Learner, seed: int, plain: bool = False) -> None:
        self.learner, self._plain = learner, plain
        self._ties = Random(seed)
        self._heard = 0  # wrong guesses at the table
        self._weighed: Hypothesis | None = None  # for its latest move, if that needed one

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        self._weighed = None
        if not isinstance(view, CardView):
            return self._ties.choice(legal)
        self._hear_wrong_guesses(view)
        learner, layout = self.learner, view.layout
        match view.decision:
            case ToGuess():
                best = self._best_hypothesis(layout)
                return Guess(str(best.rule)) if best else legal[0]
            case ToCall() as due:
                return self._call(layout, due, may_pass=Pass() in legal and not self._plain)
            case ToPlay(hand, may_show_hand=may_show_hand):
                cards = [move.card for move in legal if isinstance(move, Play)]
                card, chance = self._best_card(layout, cards)
                if may_show_hand and odds.none_fits(learner, layout, cards) > chance:
                    return ShowHand(hand)
                return Play(card)
            case ToPlayString() as due:
                return self._play_string(layout, due)
            case ToTest() as due:
                return self._test(layout, due, view.may_guess)
            case ToProphesy() as due if not self._plain:
                return Prophesy() if odds.worth_prophesying(learner, layout, due) else Pass()
            case _:
                return legal[0]

    def stated_hypothesis(self, view: View) -> Hypothesis | None:
        return self._weighed

    def _best_hypothesis(self, layout: Layout) -> Hypothesis | None:
        self._weighed = next(iter(self.learner.hypotheses(layout, 1)), None)
        return self._weighed

    def _hear_wrong_guesses(self, view: CardView) -> None:
        for guess in view.wrong_guesses[self._heard :]:
            with suppress(RuleError):  # a pupil may have guessed in plain words
                self.learner = self.learner.ruling_out(parse_rule(guess), view.layout)
        self._heard = len(view.wrong_guesses)

    def _call(self, layout: Layout, due: ToCall, may_pass: bool) -> Move:
        chance_of = odds.none_fits if due.no_play else odds.string_fits
        chance = chance_of(self.learner, layout, due.cards)
        call = self._likeliest([Call(True), Call(False)], [chance, 1 - chance])
        if may_pass and due.stake:
            sure = max(chance, 1 - chance)
            return call if odds.worth_calling(self.learner, layout, due.stake, sure) else Pass()
        return call

    def _play_string(self, layout: Layout, due: ToPlayString) -> Move:
        first, _ = self._best_card(layout, due.cards)
        longest = 1 if self._plain else LONGEST_STRING
        string, gain = odds.best_string(self.learner, layout, due, first, longest)
        no_play = odds.gain(due, odds.none_fits(self.learner, layout, due.cards), cards=4)
        return ShowHand(due.cards) if no_play > gain else play_of(string)

    def _test(self, layout: Layout, due: ToTest, may_guess: bool) -> Move:
        best = self._best_hypothesis(layout) if may_guess else None
        if best and worth_guessing(best.probability, due.worth, due.penalty):
            # The card matters only if the guess is wrong.
            chooser = self.learner.ruling_out(best.rule, layout)
            return Play(chooser.choose(layout, due.cards), str(best.rule))
        return Play(self.learner.choose(layout, due.cards))

    def _best_card(self, layout: Layout, cards: Sequence[Card]) -> tuple[Card, float]:
        chances = checked_predictions(self.learner, layout, cards)
        return self._likeliest(cards, chances), max(chances)

    def _likeliest(self, choices: Sequence[_T], chances: Sequence[float]) -> _T:
        best = max(chances) - 1e-9
        return self._ties.choice([c for c, p in zip(choices, chances, strict=True) if p >= best])


def as_player(who: Player | Learner, seed: int) -> Player:
    if isinstance(who, type):
        raise TypeError(f"seat an instance, as in {who.__name__}(), not the class")
    if isinstance(who, Learner) and not isinstance(who, Player):
        return LearnerPlayer(who, seed)
    return who


def learner_of(player: object) -> Learner | None:
    """The beliefs that a player acts on, if it holds any."""
    learner = player.learner if isinstance(player, LearnerPlayer) else player
    return learner if isinstance(learner, Learner) else None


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
