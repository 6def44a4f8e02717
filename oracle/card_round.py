"""What all rounds with a secret rule share: the starter, the layout and the closing guesses."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, TypeAlias

from ..grammar.cards import Card
from ..grammar.errors import EleusisError, unknown
from ..grammar.layout import Layout
from .game import Round, derived_seed
from .moves import Guess, Move, Pass
from .oracle import Judgement, Oracle

Options: TypeAlias = Mapping[str, int]  # a switch is True or False


class CardRound(Round):
    """Options: `hint` gives the rule's hint; `guesses` lets each seat name the rule at the end."""

    name: ClassVar[str]
    usual_seats: ClassVar[int] = 3
    adds_packs: ClassVar[bool] = False  # when the stock runs out
    defaults: ClassVar[tuple[tuple[str, int], ...]] = (("hint", False), ("guesses", False))

    def __init__(self, oracle: Oracle, seats: int, deal: Sequence[Card], options: Options) -> None:
        super().__init__(seats)
        self.options, pack = self.settled(options), self.pack(seats)
        if Counter(deal) != Counter(pack * self._packs_in(deal)):
            raise EleusisError(f"these are not the cards for {self.name} with {seats} players")
        self.judgements: list[Judgement] = []
        self.layout = Layout()
        self._oracle, self._deal = oracle, tuple(deal)
        self._yet_to_guess = list(range(seats)) if self.options.get("guesses") else []
        self._start(deal)

    @classmethod
    def settled(cls, options: Options) -> dict[str, int]:
        """The options, checked, with the defaults filled in."""
        defaults = dict(cls.defaults)
        for name, value in options.items():
            if name not in defaults:
                raise unknown(f"option of {cls.name}", name, defaults)
            if not isinstance(value, int):
                raise EleusisError(f"the option {name} takes a whole number, or true or false")
        return {name: type(usual)(options.get(name, usual)) for name, usual in defaults.items()}

    @classmethod
    def shuffled(cls, oracle: Oracle, seats: int, seed: int, options: Options) -> list[Card]:
        pack = cls.pack(seats)
        Random(derived_seed(seed, "pack")).shuffle(pack)
        return pack

    @staticmethod
    @abstractmethod
    def how(options: Options) -> str:
        """The game in a few sentences, for a person or a language model."""

    @staticmethod
    @abstractmethod
    def pack(seats: int) -> list[Card]:
        """The cards in use, in order. It refuses a number of players that the game cannot seat."""

    def _packs_in(self, deal: Sequence[Card]) -> int:
        """How many times the deal should hold the pack."""
        return max(1, len(deal) // len(self.pack(self.seats))) if self.adds_packs else 1

    @abstractmethod
    def _start(self, deal: Sequence[Card]) -> None: ...

    @abstractmethod
    def _playing(self) -> tuple[int, ...]:
        """The seats to move, until the cards are done with."""

    @abstractmethod
    def _plays(self, seat: int) -> list[Move]: ...

    @abstractmethod
    def _play(self, seat: int, move: Move) -> None: ...

    @staticmethod
    def _first_starter(oracle: Oracle, cards: Sequence[Card]) -> int:
        for place, card in enumerate(cards):
            if oracle.accepts(card, Layout()):
                return place
        raise EleusisError("the rule allows no card of the pack as the starter")

    def _turn_up_starter(self, deal: Sequence[Card]) -> list[Card]:
        """Returns the stock, with the cards passed over under it."""
        pack = deal[: len(self.pack(self.seats))]
        first = self._first_starter(self._oracle, pack)
        self.layout = Layout().play(pack[first], True)
        return [*pack[first + 1 :], *pack[:first]]

    def to_move(self) -> tuple[int, ...]:
        return self._playing() or tuple(self._yet_to_guess)

    @property
    def deal(self) -> tuple[Card, ...]:
        """The shuffled pack, which is known only once the round is over."""
        if self.to_move():
            raise EleusisError("the round is not over")
        return self._deal

    def _may_guess(self, seat: int | None) -> bool:
        return not self._playing() and seat in self._yet_to_guess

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
            "may_guess": self._may_guess(seat),
            "layout": self.layout,
            "hint": self._oracle.hint if self.options["hint"] else "",
        }
