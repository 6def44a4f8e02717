"""The one game interface. It knows nothing of cards or rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from ..support.errors import EleusisError, unknown
from .moves import Move
from .views import View

Options: TypeAlias = Mapping[str, int]  # a switch is True or False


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
    """One round of a game. A subclass declares its traits as data, and gives the rules of play.

    Several seats may be to move at once; their moves arrive singly, in any order.

    >>> from eleusis.oracle.games import deal_round
    >>> played = deal_round("delfy", parse_rule("card is red"), 1, seed=0, options={"cards": 1})
    >>> played.to_move(), played.legal(0)
    ((0,), [Call(accepted=True), Call(accepted=False)])
    >>> played.apply(0, Call(played.view(0).card.color == "red"))
    >>> played.to_move(), played.view(None).tokens
    ((), (1,))
    """

    name: ClassVar[str]
    title: ClassVar[str]
    view_type: ClassVar[type[View]]
    usual_seats: ClassVar[int] = 3
    defaults: ClassVar[tuple[tuple[str, int], ...]] = ()  # each option, and its usual value
    limits: ClassVar[tuple[tuple[str, int, int], ...]] = ()  # an option's least and most
    dealer_scores: ClassVar[bool] = False
    never_dealt: ClassVar[int] = 0  # points for those whose turn to deal did not come in a match

    def __init__(self, seats: int, deal: Sequence[Any], options: Options) -> None:
        self.seats, self.options = seats, self.checked_options(options)
        self.moves: list[tuple[int, Move]] = []
        self._deal = tuple(deal)
        self._news: list[str] = []

    @classmethod
    def checked_options(cls, options: Options) -> dict[str, int]:
        """The options, checked, with the defaults filled in."""
        defaults = dict(cls.defaults)
        for name, value in options.items():
            if name not in defaults:
                raise unknown(f"option of {cls.name}", name, defaults or ["none"])
            if not isinstance(value, int):
                raise EleusisError(f"the option {name} takes a whole number, or true or false")
        values = {name: type(usual)(options.get(name, usual)) for name, usual in defaults.items()}
        for name, least, most in cls.limits:
            if not least <= values[name] <= most:
                raise EleusisError(f"in {cls.title}, {name} is from {least} to {most:,}")
        return values

    @classmethod
    def with_guesses(cls, options: Options) -> dict[str, int]:
        """As `checked_options`, but by default with closing guesses, if the game has them."""
        asked = {"guesses": True} if "guesses" in dict(cls.defaults) else {}
        return cls.checked_options({**asked, **options})

    @classmethod
    def guesses_in_play(cls, options: Options) -> bool:
        """Whether a right guess ends the round."""
        return False

    @classmethod
    def reward(cls, options: Options, score: int) -> float:
        """The score for one who trains a player: from 0 to 1, if the game has a best score."""
        return float(score)

    @classmethod
    def no_stakes_score(cls, options: Options, turn: int | None) -> int | None:
        """For a right guess on that turn, or never, and no wrong one; None if more goes into it."""
        return None

    @staticmethod
    @abstractmethod
    def how(options: Options) -> str:
        """The game in a few sentences, for a person or a language model."""

    @classmethod
    @abstractmethod
    def pack(cls, seats: int) -> list[Any]:
        """What is dealt, in order. It refuses a number of players that the game cannot seat."""

    @abstractmethod
    def to_move(self) -> tuple[int, ...]:
        """The seats that the round is waiting for; none once it is over."""

    @abstractmethod
    def view(self, seat: int | None) -> View: ...

    @abstractmethod
    def _scores(self) -> Scores: ...

    @abstractmethod
    def _legal(self, seat: int) -> list[Move]: ...

    @abstractmethod
    def _apply(self, seat: int, move: Move) -> None: ...

    def legal(self, seat: int) -> list[Move]:
        """Without guesses and strings, which are too many to list."""
        return self._legal(seat) if seat in self.to_move() else []

    def allows(self, seat: int, move: Move) -> bool:
        return seat in self.to_move() and isinstance(move, Move) and self._allows(seat, move)

    def _allows(self, seat: int, move: Move) -> bool:
        return move in self._legal(seat)

    def default_move(self, seat: int) -> Move:
        """What an absent seat does."""
        return self.legal(seat)[0]

    def apply(self, seat: int, move: Move) -> None:
        if seat not in self.to_move():
            raise IllegalMoveError(f"seat {seat} is not to move")
        if not self.allows(seat, move):
            raise IllegalMoveError(f"seat {seat} cannot make the move {move} now")
        told = len(self._news)
        self._apply(seat, move)
        del self._news[:told]
        self.moves.append((seat, move))

    def scores(self) -> Scores:
        self._require_over()
        return self._scores()

    @property
    def deal(self) -> tuple[Any, ...]:
        """The shuffled pack, which is known only once the round is over."""
        self._require_over()
        return self._deal

    def _require_over(self) -> None:
        if self.to_move():
            raise EleusisError("the round is not over")

    def _tell(self, seat: int | None, news: str) -> None:
        self._news.append(f"{news}." if seat is None else f"{{{seat}}} {news}.")

    def _shared_view(self, seat: int | None) -> dict[str, Any]:
        if seat is not None and seat not in range(self.seats):
            raise EleusisError(f"there is no seat {seat}")
        news = " ".join(self._news)
        return {"game": self.name, "seat": seat, "to_move": self.to_move(), "news": news}
