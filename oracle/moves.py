"""What a seat can do. Every move has a JSON form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..grammar.cards import Card, spell
from ..grammar.layout import Layout
from ..support.errors import EleusisError, quoted

Tile: TypeAlias = tuple[int, int]  # the pips on each half

LONGEST_STRING = 4


def tile_text(tile: Tile) -> str:
    return f"{tile[0]}-{tile[1]}"


def read_tile(text: str) -> Tile:
    """With the higher half first, as a hand holds it."""
    halves = re.fullmatch(r"\s*\[?([0-6])[-–|:/ ]*([0-6])\]?\s*", text)
    if not halves:
        raise EleusisError(f"{quoted(text)} is not a tile; write it like 6-4")
    return int(max(halves.groups())), int(min(halves.groups()))


@dataclass(frozen=True)
class Move:
    """The base of all moves.

    >>> move = Play(Card.parse("5♥"))
    >>> move.to_json(), move.word
    ({'move': 'play', 'card': '5H'}, '5H')
    >>> Move.from_json({"move": "call", "accepted": True})
    Call(accepted=True)
    """

    def __str__(self) -> str:
        given = (str(plain(value)) for value in vars(self).values() if value is not None)
        return f"{type(self).__name__}({', '.join(given)})"

    def to_json(self) -> dict[str, Any]:
        name, keys = _STORED_NAMES.get(type(self), ("move", []))
        given = {key: plain(getattr(self, key)) for key in keys}
        return {"move": name} | {key: value for key, value in given.items() if value is not None}

    @property
    def laid(self) -> tuple[Card, ...]:
        """The cards that the move shows."""
        return ()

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
        return self.to_json()["move"]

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
            case {"move": "play string" | "show hand" as kind, "cards": list(cards)}:
                maker = PlayString if kind == "play string" else ShowHand
                return maker(tuple(Card.parse(str(card)) for card in cards))
            case {"move": "place", "tile": [int(one), int(other)], "end": str(end)}:
                return Place((one, other), end)
            case {"move": "pass" | "prophesy" | "draw" | "tuck" as kind}:
                return {"pass": Pass, "prophesy": Prophesy, "draw": Draw, "tuck": Tuck}[kind]()
            case _:
                raise EleusisError(f"{str(data)[:60]} is not a move")


def plain(value: object) -> object:
    """A field of a move or a view, as JSON holds it."""
    if isinstance(value, tuple):
        return list(map(plain, value))
    return str(value) if isinstance(value, Card | Layout) else value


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

    @property
    def laid(self) -> tuple[Card, ...]:
        return (self.card,)

    def without_guess(self) -> Move:
        return Play(self.card)

    def with_guess(self, rule: str) -> Move:
        return Play(self.card, rule)

    @property
    def word(self) -> str:
        return str(self.card)


@dataclass(frozen=True)
class Call(Move):
    """Say whether the card on show will be accepted; as Prophet, whether the play is right."""

    accepted: bool

    def __post_init__(self) -> None:
        if self.accepted in (0, 1):  # Call(1) would not replay
            object.__setattr__(self, "accepted", bool(self.accepted))

    @property
    def word(self) -> str:
        return "yes" if self.accepted else "no"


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
    """Make no guess or prophecy; in dominoes, end the turn."""


@dataclass(frozen=True)
class PlayString(Move):
    """New Eleusis: two to four cards in order. It is never in the list of legal moves."""

    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(self.cards))

    @property
    def laid(self) -> tuple[Card, ...]:
        return self.cards

    @property
    def word(self) -> str:
        return spell(self.cards)


@dataclass(frozen=True)
class ShowHand(Move):
    """Declare no play: that none of these cards, the whole hand, fits."""

    cards: tuple[Card, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))

    @property
    def laid(self) -> tuple[Card, ...]:
        return self.cards

    @property
    def word(self) -> str:
        return "no play"


@dataclass(frozen=True)
class Prophesy(Move):
    """New Eleusis: become Prophet."""


@dataclass(frozen=True)
class Place(Move):
    """Dominoes: put a tile on the `left` or the `right` end of the line."""

    tile: Tile
    end: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "tile", (int(max(self.tile)), int(min(self.tile))))

    @property
    def word(self) -> str:
        return f"{tile_text(self.tile)} {self.end}"


@dataclass(frozen=True)
class Draw(Move):
    """Dominoes: take a tile from the stock."""


@dataclass(frozen=True)
class Tuck(Move):
    """Blind dominoes: move the rightmost tile to the left end of the hand."""


# Records, classrooms and the protocol hold these names and keys, so they must never change.
_STORED_NAMES: dict[type[Move], tuple[str, list[str]]] = {
    Play: ("play", ["card", "guess"]),
    Call: ("call", ["accepted"]),
    Guess: ("guess", ["rule"]),
    Pass: ("pass", []),
    PlayString: ("play string", ["cards"]),
    ShowHand: ("show hand", ["cards"]),
    Prophesy: ("prophesy", []),
    Place: ("place", ["tile", "end"]),
    Draw: ("draw", []),
    Tuck: ("tuck", []),
}


def play_of(cards: Sequence[Card]) -> Move:
    """One card, or a string."""
    return Play(cards[0]) if len(cards) == 1 else PlayString(tuple(cards))
