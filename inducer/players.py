"""A player turns what it sees into moves."""

from collections.abc import Sequence
from math import expm1, log2
from random import Random

from ..grammar.rule import Rule
from ..oracle.moves import Call, Guess, Move, Play
from ..oracle.views import CardView, DelfyView, EleusisView, SoloView, View
from .learner import Learner, checked_predictions

TURNS_FOR_A_BIT = 2.0  # to halve the doubt in a hypothesis, the cost of later guesses included


class Player:
    """Override `move`. A player may remember what it has seen."""

    seed = 0  # the arena sets it for each round

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        """A legal move or, if `view.may_guess`, a `Guess`; in Solo, `Play(card, guess)`."""
        return legal[0]


class LearnerPlayer(Player):
    """In Eleusis it plays the likeliest card, and in Delfy it calls the likelier side.

    In Solo it plays the card that teaches most, and guesses when that beats waiting.
    """

    def __init__(self, learner: Learner, seed: int) -> None:
        self.learner = learner
        self._ties = Random(seed)
        self._guessed: Rule | None = None

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if isinstance(view, SoloView) and isinstance(legal[0], Play):
            return self._solo(view)
        if view.may_guess and isinstance(view, CardView):
            best = self.learner.hypotheses(view.layout, 1)
            return Guess(str(best[0].rule)) if best else legal[0]
        if isinstance(view, EleusisView):
            cards = [move.card for move in legal if isinstance(move, Play)]
            return self._likeliest(legal, checked_predictions(self.learner, view.layout, cards))
        if isinstance(view, DelfyView) and view.card:
            (chance,) = checked_predictions(self.learner, view.layout, [view.card])
            return self._likeliest([Call(True), Call(False)], [chance, 1 - chance])
        return legal[0]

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

    def _likeliest(self, moves: Sequence[Move], chances: Sequence[float]) -> Move:
        best = max(chances) - 1e-9
        return self._ties.choice([m for m, p in zip(moves, chances, strict=True) if p >= best])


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
