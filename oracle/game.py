"""The one game interface. It knows nothing of cards or rules."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from hashlib import sha256

from ..grammar.errors import EleusisError
from .moves import Move
from .views import View


class IllegalMoveError(EleusisError):
    """The round is as it was before the move."""


@dataclass(frozen=True)
class Scores:
    """Each score comes with its arithmetic."""

    dealer: int
    players: tuple[int, ...]
    dealer_working: str
    players_working: tuple[str, ...]


class Round(ABC):
    """Several seats may be to move at once; their moves arrive singly, in any order."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.moves: list[tuple[int, Move]] = []

    @abstractmethod
    def to_move(self) -> tuple[int, ...]:
        """The seats that the round is waiting for; none once it is over."""

    @abstractmethod
    def view(self, seat: int | None) -> View: ...

    @abstractmethod
    def scores(self) -> Scores:
        """The scores of a round that is over."""

    @abstractmethod
    def _legal(self, seat: int) -> list[Move]: ...

    @abstractmethod
    def _apply(self, seat: int, move: Move) -> None: ...

    def legal(self, seat: int) -> list[Move]:
        return self._legal(seat) if seat in self.to_move() else []

    def default_move(self, seat: int) -> Move:
        """What an absent seat does."""
        return self.legal(seat)[0]

    def apply(self, seat: int, move: Move) -> None:
        if seat not in self.to_move():
            raise IllegalMoveError(f"seat {seat} is not to move")
        legal = self.legal(seat)
        guesses = isinstance(move, Move) and move.guessed is not None and self.view(seat).may_guess
        legal += [move] if guesses and move.without_guess() in legal else []
        if move not in legal:
            raise IllegalMoveError(f"seat {seat} cannot make the move {move} now")
        move = legal[legal.index(move)]  # Call(1) is equal to Call(True), but would not replay
        self._apply(seat, move)
        self.moves.append((seat, move))


def derived_seed(seed: int, *purpose: object) -> int:
    """A seed for one purpose, from which the others cannot be worked out."""
    return int.from_bytes(sha256(repr((seed, *purpose)).encode()).digest()[:4])
