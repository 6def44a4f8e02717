"""What a seat can do. Every move has a JSON form."""

from dataclasses import dataclass
from typing import Any

from ..grammar.cards import Card
from ..grammar.errors import EleusisError


@dataclass(frozen=True)
class Move:
    """The base of all moves."""

    def __str__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, [*self.to_json().values()][1:]))})"

    def to_json(self) -> dict[str, Any]:
        fields = {key: str(v) if isinstance(v, Card) else v for key, v in vars(self).items()}
        given = {key: value for key, value in fields.items() if value is not None}
        return {"move": type(self).__name__.lower(), **given}

    @property
    def guessed(self) -> str | None:
        """The rule that the move names, if any."""
        return None

    def without_guess(self) -> "Move":
        """The move as the list of legal ones has it."""
        return self

    def with_guess(self, rule: str) -> "Move":
        return Guess(rule)

    @property
    def word(self) -> str:
        """What a person or a language model types for it."""
        return type(self).__name__.lower()

    @staticmethod
    def from_json(data: object) -> "Move":
        match data:
            case {"move": "play", "card": str(card), "guess": str(guess)}:
                return Play(Card.parse(card), guess)
            case {"move": "play", "card": str(card)}:
                return Play(Card.parse(card))
            case {"move": "call", "accepted": bool(accepted)}:
                return Call(accepted)
            case {"move": "guess", "rule": str(rule)}:
                return Guess(rule)
            case {"move": "pass"}:
                return Pass()
            case _:
                raise EleusisError(f"{str(data)[:60]} is not a move")


@dataclass(frozen=True)
class Play(Move):
    """Put a card to the dealer. In Solo, a `guess` at the rule may go with it."""

    card: Card
    guess: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "guess", None if self.guess is None else str(self.guess))

    @property
    def guessed(self) -> str | None:
        return self.guess

    def without_guess(self) -> Move:
        return Play(self.card)

    def with_guess(self, rule: str) -> Move:
        return Play(self.card, rule)

    @property
    def word(self) -> str:
        return str(self.card)


@dataclass(frozen=True)
class Call(Move):
    """Say whether the card on show will be accepted."""

    accepted: bool

    @property
    def word(self) -> str:
        return "main line" if self.accepted else "side line"


@dataclass(frozen=True)
class Guess(Move):
    """Name the rule, as text. It is never in the list of legal moves: see `View.may_guess`."""

    rule: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "rule", str(self.rule))  # a Rule will do

    @property
    def guessed(self) -> str:
        return self.rule

    def without_guess(self) -> Move:
        return Pass()


@dataclass(frozen=True)
class Pass(Move):
    """Make no guess."""
