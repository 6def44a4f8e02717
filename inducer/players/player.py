"""A player turns what it sees into moves."""

from collections.abc import Sequence

from ...grammar.errors import RuleError
from ...grammar.readings import AmbiguousRule
from ...grammar.rule import Rule
from ...grammar.translations import how_read, readings_of, stored_form
from ...oracle.moves import Move
from ...oracle.views import View
from ..learner import FinishedRound, Hypothesis


class Player:
    """Override `move`. A player may remember what it has seen."""

    seed = 0  # the arena sets it for each round

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        """A legal move or, if `view.may_guess`, a `Guess`; in Solo, `Play(card, guess)`.

        In New Eleusis, a `PlayString` may stand for a `Play`.
        """
        return legal[0]

    def confirm_guess(self, guess: str, readings: Sequence[Rule], message: str) -> str | None:
        """Told how a guess that is not in the rule language was read, or why it was not.

        Returns the guess that is to count, or None for none. It must have exactly one reading.
        """
        return guess

    def stated_hypothesis(self, view: View) -> Hypothesis | None:
        """What it believed as it made its move on that view. This is measured, and not scored."""
        return None

    def round_ended(self, record: FinishedRound) -> None:
        """In a series it is shown each round afterwards, secret and all, to learn from."""


def with_confirmed_guess(player: Player, view: View, move: Move) -> Move:
    """The player's move with its guess as a record holds it, or else `RuleError`."""
    if not (isinstance(move, Move) and move.guessed is not None and view.may_guess):
        return move
    try:
        if stored_form(move.guessed) == move.guessed:
            return move
        readings = readings_of(move.guessed)
        message = how_read(readings[0], "Your guess")
    except RuleError as error:
        readings = error.readings if isinstance(error, AmbiguousRule) else ()
        message = str(error)
    guess = player.confirm_guess(move.guessed, readings, message)
    return move.without_guess() if guess is None else move.with_guess(stored_form(str(guess)))
