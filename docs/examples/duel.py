"""Duel, a small game of our own. One player offers a card, and the next calls it."""

from dataclasses import dataclass

from eleusis import Call, Card, Play
from eleusis.oracle.game import Scores
from eleusis.oracle.games.card_round import CardRound
from eleusis.oracle.views import CardView, Status
from eleusis.oracle.views.decisions import ToCall, ToPlay

HAND = 8


@dataclass(frozen=True, kw_only=True)
class DuelView(CardView):
    hand: tuple[Card, ...]
    offered: Card | None
    points: tuple[int, ...]

    def _card_decision(self):
        return ToCall((self.offered,)) if self.offered else ToPlay(self.hand)

    def status(self, names):
        rows = list(zip(names, self.points, strict=True))
        return Status(self.layout, ("", "points"), rows, ["A right call wins the point."])


class Duel(CardRound):
    name, title = "duel", "Duel"
    view_type = DuelView
    head_counts, usual_seats = range(2, 5), 2

    @staticmethod
    def how(options):
        return "Offer a card, or call one. A right call wins a point; a wrong one gives it away."

    def _start(self, deal):
        stock = self._turn_up_starter(deal)
        self._hands = [stock[seat :: self.seats][:HAND] for seat in range(self.seats)]
        self._points = [0] * self.seats
        self._turn, self._offered = 0, None

    def _next(self):
        if self._offered:
            return ((self._turn + 1) % self.seats,)
        return (self._turn,) if any(self._hands) else ()

    def _plays(self, seat):
        if self._offered:
            return [Call(True), Call(False)]
        return [Play(card) for card in self._hand_of(seat)]

    def _play(self, seat, move):
        if isinstance(move, Play):
            self._hands[seat].remove(move.card)
            self._offered = move.card
            return
        accepted = self._place(self._offered)
        self._tell_verdict(self._turn, [self._offered], accepted)
        self._points[seat if move.accepted == accepted else self._turn] += 1
        self._turn, self._offered = seat, None

    def _whose_play(self, seat, move):
        return self._turn  # the card reaches the layout only with the call

    def view(self, seat):
        own = {"hand": self._hand_of(seat), "offered": self._offered}
        return DuelView(**self._shared_view(seat), **own, points=tuple(self._points))

    def _scores(self):
        return Scores(0, tuple(self._points), "", ("points won",) * self.seats)
