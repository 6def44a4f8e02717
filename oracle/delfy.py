"""Delfy (Delphi), by Martin Kruskal."""

from collections.abc import Sequence

from ..grammar.cards import DECK, Card
from ..grammar.errors import EleusisError
from .card_round import CardRound, Options
from .game import Scores
from .moves import Call, Move
from .scoring import delfy_scores, tokens_after
from .views import DelfyView


class Delfy(CardRound):
    name = "delfy"
    defaults = (*CardRound.defaults, ("ledger", False))

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Call each card: main line or side line. A right call earns a token, and a wrong "
            f"call {'costs one' if options.get('ledger') else 'loses them all'}."
        )

    @staticmethod
    def pack(seats: int) -> list[Card]:
        if seats < 1:
            raise EleusisError("Delfy needs at least one follower beside the oracle")
        return list(DECK)

    def _start(self, deal: Sequence[Card]) -> None:
        self._stock, self._ledger = self._turn_up_starter(deal), bool(self.options["ledger"])
        self._tokens = [0] * self.seats
        self._calls: dict[int, bool] = {}
        self._last_calls: tuple[bool, ...] = ()

    def _playing(self) -> tuple[int, ...]:
        return tuple(s for s in range(self.seats) if s not in self._calls) if self._stock else ()

    def _plays(self, seat: int) -> list[Move]:
        return [Call(True), Call(False)]

    def _play(self, seat: int, move: Move) -> None:
        assert isinstance(move, Call)
        self._calls[seat] = move.accepted
        if len(self._calls) == self.seats:
            accepted = self._place(self._stock.pop(0))
            self._last_calls = tuple(self._calls.pop(seat) for seat in range(self.seats))
            self._tokens = [
                tokens_after(tokens, call == accepted, self._ledger)
                for tokens, call in zip(self._tokens, self._last_calls, strict=True)
            ]

    def view(self, seat: int | None) -> DelfyView:
        return DelfyView(
            **self._shared_view(seat),
            card=self._stock[0] if self._stock else None,
            cards_left=len(self._stock),
            tokens=tuple(self._tokens),
            last_calls=self._last_calls,
            ledger=self._ledger,
        )

    def scores(self) -> Scores:
        if self._stock:
            raise EleusisError("the round is not over")
        return delfy_scores(self._tokens, self._ledger)
