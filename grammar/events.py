"""The things that can happen on the table.

>>> Layout.parse("5H [KD]").events
(Accepted(card=Card.parse('5H')), Refused(cards=(Card.parse('KD'),)))
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .cards import DECK, Card, spell


@dataclass(frozen=True, slots=True)
class Accepted:
    """A card joined the main line."""

    card: Card

    def __str__(self) -> str:
        return str(self.card)


@dataclass(frozen=True, slots=True)
class Refused:
    """One refusal: of a card, or of a string in which at least one card failed."""

    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return spell(self.cards) if len(self.cards) == 1 else f"({spell(self.cards)})"


@dataclass(frozen=True, slots=True)
class NoPlay:
    """A hand was shown, and each of its cards would have been refused."""

    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return f"{{{spell(self.cards)}}}"


Event: TypeAlias = Accepted | Refused | NoPlay

# The events of single plays, by the card's index.
ACCEPTED = tuple(Accepted(card) for card in DECK)
REFUSED = tuple(Refused((card,)) for card in DECK)


def cards_of(event: Event) -> tuple[Card, ...]:
    return (event.card,) if isinstance(event, Accepted) else event.cards


class Column(NamedTuple):
    """A card of the main line with the side line under it. Only the first may lack its card."""

    card: Card | None
    side: list[Refused | NoPlay]


def columns(events: Iterable[Event]) -> list[Column]:
    found: list[Column] = []
    for event in events:
        if isinstance(event, Accepted):
            found.append(Column(event.card, []))
        elif found:
            found[-1].side.append(event)
        else:
            found.append(Column(None, [event]))
    return found
