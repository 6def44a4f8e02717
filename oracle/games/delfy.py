"""Delfy (Delphi), by Martin Kruskal."""

from collections.abc import Sequence

from ...grammar.cards import Card
from ..game import IllegalMoveError, Options, Scores
from ..moves import Call, Move, Pass
from ..scoring import delfy_scores, tokens_after
from ..views.games import DelfyView
from .card_round import CardRound

MOST_FOLLOWERS = 1000


class Delfy(CardRound):
    """`cards` cuts the round short. With `abstain`, a pass leaves a follower's tokens alone."""

    name, title = "delfy", "Delfy"
    view_type = DelfyView
    head_counts, who_plays = range(1, MOST_FOLLOWERS + 1), "followers beside the oracle"
    defaults = (*CardRound.defaults, ("ledger", False), ("cards", 51), ("abstain", False))
    limits = (("cards", 1, 51),)

    @staticmethod
    def how(options: Options) -> str:
        calls = (
            "Call each card: will it be accepted? A right call earns a token, and a wrong "
            f"call {'costs one' if options.get('ledger') else 'loses them all'}."
        )
        if options.get("abstain"):
            return f"{calls} If you make no call, you pass, and keep your tokens."
        return calls

    def _start(self, deal: Sequence[Card]) -> None:
        self._stock = self._turn_up_starter(deal)[: self.options["cards"]]
        self._ledger = bool(self.options["ledger"])
        self._tokens = [0] * self.seats
        self._calls: dict[int, bool | None] = {}
        self._to_call = tuple(range(self.seats))
        self._last_calls: tuple[bool | None, ...] = ()

    def _next(self) -> tuple[int, ...]:
        return self._to_call if self._stock else ()

    def _plays(self, seat: int) -> list[Move]:
        calls: list[Move] = [Call(True), Call(False)]
        return [Pass(), *calls] if self.options["abstain"] else calls

    def _play(self, seat: int, move: Move) -> None:
        self._calls[seat] = move.accepted if isinstance(move, Call) else None
        place = self._to_call.index(seat)
        self._to_call = self._to_call[:place] + self._to_call[place + 1 :]
        if self._to_call:
            return
        self._to_call = tuple(range(self.seats))
        accepted = self._place(card := self._stock.pop(0))
        self._last_calls = calls = tuple(self._calls.pop(seat) for seat in range(self.seats))
        self._tokens = [
            tokens if call is None else tokens_after(tokens, call == accepted, self._ledger)
            for tokens, call in zip(self._tokens, calls, strict=True)
        ]
        right = ", ".join(f"{{{seat}}}" for seat, call in enumerate(calls) if call == accepted)
        self._tell(None, f"{card.label} was {'accepted' if accepted else 'refused'}")
        self._tell(None, f"Right: {right or 'nobody'}")

    def change_call(self, seat: int, call: Call) -> None:
        """Until the card turns. The round keeps no trace of the seat's earlier move."""
        if not self._playing() or seat not in self._calls:
            raise IllegalMoveError(f"seat {seat} has no call to change")
        on_this_card = list(self._calls)  # the seats, in the order of their moves
        self.moves[on_this_card.index(seat) - len(on_this_card)] = seat, call
        self._calls[seat] = call.accepted

    def call_of(self, seat: int) -> bool | None:
        """On the card that has yet to turn. It is for that seat's eyes only."""
        return self._calls.get(seat) if self._playing() else None

    def view(self, seat: int | None) -> DelfyView:
        return DelfyView(
            **self._shared_view(seat),
            card=self._stock[0] if self._playing() else None,
            cards_left=len(self._stock),
            tokens=tuple(self._tokens),
            last_calls=self._last_calls,
            ledger=self._ledger,
        )

    def _scores(self) -> Scores:
        return delfy_scores(self._tokens, self._ledger)
