"""Eleusis, by Robert Abbott (1959)."""

from collections.abc import Sequence
from typing import Literal

from ...grammar.cards import Card
from ..game import Options, Scores
from ..moves import Move, Play
from ..scoring import eleusis_scores
from ..views.games import EleusisView
from .card_round import CardRound

# By the number of people, the dealer included. Each leaves a starter and deals out evenly.
CARDS_USED = {3: 51, 4: 52, 5: 49, 6: 51, 7: 97, 8: 99, 9: 97}


class Eleusis(CardRound):
    """In edition 1, a round that was stopped early let a player with no mistakes go out."""

    name, title = "eleusis", "Eleusis"
    view_type = EleusisView
    head_counts = range(2, 9)
    latest_edition = 2

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Play cards that fit the secret rule. Refused cards go on your mistake pile, and "
            "when the hands are empty, the first to play out their pile scores."
        )

    @classmethod
    def pack(cls, seats: int) -> list[Card]:
        pack, used = super().pack(seats), CARDS_USED[seats + 1]
        cards = pack if used <= len(pack) else pack * 2
        twos = sorted(card for card in cards if card.rank == 2)
        for two in twos[: len(cards) - used]:
            cards.remove(two)
        return cards

    def _start(self, deal: Sequence[Card]) -> None:
        stock = self._turn_up_starter(deal)
        self._hands = [sorted(stock[seat :: self.seats]) for seat in range(self.seats)]
        self._piles: list[list[Card]] = [[] for _ in range(self.seats)]
        self._mistakes: list[int] = []
        self._stage: Literal["hands", "piles", "over"] = "hands"
        self._turn = self._refused_in_a_row = 0

    def _next(self) -> tuple[int, ...]:
        return () if self._stage == "over" else (self._turn,)

    def _source(self, seat: int) -> list[Card]:
        return self._hands[seat] if self._stage == "hands" else self._piles[seat]

    def _plays(self, seat: int) -> list[Move]:
        return [Play(card) for card in dict.fromkeys(self._source(seat))]

    def _play(self, seat: int, move: Move) -> None:
        assert isinstance(move, Play)
        accepted = self._place(move.card)
        self._tell_verdict(seat, [move.card], accepted)
        self._source(seat).remove(move.card)
        if not accepted:
            self._piles[seat].append(move.card)
        self._turn = (seat + 1) % self.seats
        if self._stage == "piles":
            self._refused_in_a_row = 0 if accepted else self._refused_in_a_row + 1
        elif not any(self._hands):
            self._stage, self._mistakes = "piles", [len(pile) for pile in self._piles]
        if self._stage == "piles" and (not all(self._piles) or self._blocked()):
            self._stage = "over"

    def _blocked(self) -> bool:
        if self._refused_in_a_row >= self.seats * max(map(len, self._piles)):
            return True
        cards = [card for pile in self._piles for card in pile]
        layouts = self.layout, self.layout.play(cards[0], False)  # some rules see a refusal
        return not any(self._oracle.accepts(card, layout) for layout in layouts for card in cards)

    def why_ended(self) -> str:
        if self._stage == "over" and all(self._piles):
            return "The table is blocked: the mistakes that are left do not get onto the line."
        return ""

    def view(self, seat: int | None) -> EleusisView:
        return EleusisView(
            **self._shared_view(seat),
            stage=self._stage if self._playing() else "over",
            hand=self._hand_of(seat),
            hand_sizes=tuple(map(len, self._hands)),
            piles=tuple(map(tuple, self._piles)),
        )

    def _scores(self) -> Scores:
        left = [len(pile) for pile in self._piles]
        hands_remain = any(self._hands) and self.edition > 1
        return eleusis_scores(self._mistakes or left, left, hands_remain)
