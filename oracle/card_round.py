"""What all rounds with a secret rule share: the starter, the layout and the closing guesses."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from ..grammar.cards import Card
from ..grammar.errors import EleusisError, unknown
from ..grammar.layout import Layout
from .game import Round
from .moves import Guess, Move, Pass
from .oracle import Judgement, Oracle


class CardRound(Round):
    """Options: `hint` gives the rule's hint; `guesses` lets each seat name the rule at the end."""

    name: ClassVar[str]
    option_names: ClassVar[tuple[str, ...]] = ("hint", "guesses")

    def __init__(
        self, oracle: Oracle, seats: int, deal: Sequence[Card], options: Mapping[str, bool]
    ) -> None:
        super().__init__(seats)
        for name in set(options) - set(self.option_names):
            raise unknown(f"option of {self.name}", name, self.option_names)
        if sorted(deal) != sorted(self.pack(seats)):
            raise EleusisError(f"these are not the cards for {self.name} with {seats} players")
        self.options = {name: bool(options.get(name)) for name in self.option_names}
        self.judgements: list[Judgement] = []
        self._oracle, self._deal = oracle, tuple(deal)
        self._yet_to_guess = list(range(seats)) if self.options["guesses"] else []
        first = next((n for n, card in enumerate(deal) if oracle.accepts(card, Layout())), None)
        if first is None:
            raise EleusisError("the rule allows no card of the pack as the starter")
        self.layout = Layout().play(deal[first], True)
        self._start([*deal[first + 1 :], *deal[:first]])

    @staticmethod
    @abstractmethod
    def pack(seats: int) -> list[Card]:
        """The cards in use, in order. It refuses a number of players that the game cannot seat."""

    @abstractmethod
    def _start(self, stock: list[Card]) -> None: ...

    @abstractmethod
    def _playing(self) -> tuple[int, ...]:
        """The seats to move, until the cards are done with."""

    @abstractmethod
    def _plays(self, seat: int) -> list[Move]: ...

    @abstractmethod
    def _play(self, seat: int, move: Move) -> None: ...

    def to_move(self) -> tuple[int, ...]:
        return self._playing() or tuple(self._yet_to_guess)

    @property
    def deal(self) -> tuple[Card, ...]:
        """The shuffled pack, which is known only once the round is over."""
        if self.to_move():
            raise EleusisError("the round is not over")
        return self._deal

    def _legal(self, seat: int) -> list[Move]:
        return self._plays(seat) if self._playing() else [Pass()]

    def _apply(self, seat: int, move: Move) -> None:
        if self._playing():
            self._play(seat, move)
            return
        if isinstance(move, Guess):
            self.judgements.append(self._oracle.judge(move.rule, self.layout))
        self._yet_to_guess.remove(seat)

    def _place(self, card: Card) -> bool:
        accepted = self._oracle.accepts(card, self.layout)
        self.layout = self.layout.play(card, accepted)
        return accepted

    def _shared_view(self, seat: int | None) -> dict[str, Any]:
        if seat is not None and seat not in range(self.seats):
            raise EleusisError(f"there is no seat {seat}")
        return {
            "game": self.name,
            "seat": seat,
            "to_move": self.to_move(),
            "may_guess": not self._playing() and seat in self._yet_to_guess,
            "layout": self.layout,
            "hint": self._oracle.hint if self.options["hint"] else "",
        }
