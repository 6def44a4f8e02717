"""A player turns what it sees into moves."""

from collections.abc import Sequence
from math import isfinite
from random import Random

from ..grammar.cards import Card
from ..grammar.errors import EleusisError
from ..grammar.layout import Layout
from ..oracle.moves import Call, Guess, Move, Play
from ..oracle.views import CardView, DelfyView, EleusisView, View
from .learner import Learner


class Player:
    """Override `move`. A player may remember what it has seen."""

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        """One of the legal moves or, if `view.may_guess`, a `Guess`."""
        return legal[0]


class LearnerPlayer(Player):
    """In Eleusis it plays the likeliest card, and in Delfy it calls the likelier side."""

    def __init__(self, learner: Learner, seed: int) -> None:
        self.learner = learner
        self._ties = Random(seed)

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if view.may_guess and isinstance(view, CardView):
            best = self.learner.hypotheses(view.layout, 1)
            return Guess(str(best[0].rule)) if best else legal[0]
        if isinstance(view, EleusisView):
            cards = [move.card for move in legal if isinstance(move, Play)]
            return self._likeliest(legal, self._predict(view.layout, cards))
        if isinstance(view, DelfyView) and view.card:
            (chance,) = self._predict(view.layout, [view.card])
            return self._likeliest([Call(True), Call(False)], [chance, 1 - chance])
        return legal[0]

    def _predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        chances = list(self.learner.predict(layout, cards))
        if len(chances) != len(cards) or not all(map(isfinite, chances)):
            name = type(self.learner).__name__
            raise EleusisError(f"{name}.predict must give one probability for each card")
        return chances

    def _likeliest(self, moves: Sequence[Move], chances: Sequence[float]) -> Move:
        best = max(chances) - 1e-9
        return self._ties.choice([m for m, p in zip(moves, chances, strict=True) if p >= best])
