"""A player turns what it sees into moves."""

from collections.abc import Sequence

from ...oracle.moves import Move
from ...oracle.views import View


class Player:
    """Override `move`. A player may remember what it has seen."""

    seed = 0  # the arena sets it for each round

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        """A legal move or, if `view.may_guess`, a `Guess`; in Solo, `Play(card, guess)`.

        In New Eleusis, a `PlayString` may stand for a `Play`.
        """
        return legal[0]
