"""What Express and New Eleusis share: a stock to draw from, and the no-play."""

from collections.abc import Sequence
from typing import ClassVar

from ...grammar.cards import Card, labels, spell
from ...grammar.events import NoPlay
from ...support.seeds import derived_seed
from ..moves import Move, Play, ShowHand
from .card_round import CardRound


class DrawingRound(CardRound):
    hand_size: ClassVar[int]

    def _start(self, deal: Sequence[Card]) -> None:
        stock, dealt = self._turn_up_starter(deal), self.seats * self.hand_size
        self._hands = [stock[seat : dealt : self.seats] for seat in range(self.seats)]
        self._stock, self._turn = stock[dealt:], 0

    def _draw(self, seat: int, count: int) -> None:
        self._hands[seat] += self._stock[:count]
        del self._stock[:count]

    def _card_plays(self, seat: int) -> list[Move]:
        hand = sorted(self._hands[seat])
        return [*map(Play, dict.fromkeys(hand)), ShowHand(tuple(hand))]

    def _fitting(self, seat: int) -> Card | None:
        """The card that the dealer would put down. By lot, or it would tell of the others."""
        hand = sorted(self._hands[seat])
        fitting = [card for card in hand if self._oracle.accepts(card, self.layout)]
        lot = derived_seed(len(self.moves), spell(self._deal[:52]))
        return fitting[lot % len(fitting)] if fitting else None

    def _swap_hand(self, seat: int, fewer: int) -> None:
        shown, self._hands[seat] = sorted(self._hands[seat]), []
        self.layout = self.layout.add(NoPlay(tuple(shown)))
        self._stock += shown
        self._draw(seat, max(0, len(shown) - fewer))
        size = len(self._hands[seat])
        self._tell(seat, f"rightly declared no play, and got a new hand of {size}")

    def _put_down(self, seat: int, card: Card) -> None:
        self._tell(seat, f"declared no play with {labels(sorted(self._hands[seat]))}")
        self._tell(None, f"But {card.label} fits, and goes on the main line")
        self._hands[seat].remove(card)
        self._place(card)
