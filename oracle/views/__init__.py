"""What a seat may know. A view never holds the secret, the pack's order or another's hand.

A view answers two questions for itself, so that no screen or player need know the game: which
kind of `decision` is due (`decisions.py`), and what `status` to show. `games.py` has the view of
each game.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...grammar.cards import Card
from ...grammar.layout import Layout
from ..moves import Tile, plain
from .decisions import Decision, ToGuess


class Status(NamedTuple):
    """What to show, from the top down: the board, a table under its titles, and some lines.

    A row of the table is a name, a count and then any words or cards.
    """

    board: Layout | tuple[Tile, ...]
    titles: Sequence[str] = ()
    rows: Sequence[tuple[str | int | tuple[Card, ...], ...]] = ()
    lines: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class View:
    """Seats count from 0, on the dealer's left. With `seat` None, it is what everyone knows.

    The fields' names are also the keys that the arena's protocol sends.
    """

    game: str
    seat: int | None
    to_move: tuple[int, ...]  # empty once the round is over
    may_guess: bool = False
    news: str = ""  # what the latest move did, in words; `news.format(*names)` names the seats

    def to_json(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in vars(self).items()}

    @property
    def decision(self) -> Decision | None:
        """What this seat must decide now; None if it is not to move."""
        return self._decision() if self.seat in self.to_move else None

    def _decision(self) -> Decision:
        raise NotImplementedError

    def status(self, names: Sequence[str]) -> Status:
        """What everyone at the table can see. `names` has a name for each seat."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class CardView(View):
    """What the views of all games with a secret rule share."""

    layout: Layout
    hint: str  # empty unless the dealer gives it

    wrong_guesses = ()  # a game that announces them makes this a field

    def _decision(self) -> Decision:
        return ToGuess() if self.may_guess else self._card_decision()

    def _card_decision(self) -> Decision:
        """What is due until the closing guesses."""
        raise NotImplementedError

    def status(self, names: Sequence[str]) -> Status:
        return Status(self.layout)
