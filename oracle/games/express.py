"""Eleusis Express, by John Golden (2006)."""

from collections.abc import Sequence

from ...grammar.cards import Card
from ..game import Options, Scores
from ..moves import Move, Pass, Play
from ..scoring import EXPRESS_HAND, express_scores
from ..views.games import ExpressView
from .drawing_round import DrawingRound


class Express(DrawingRound):
    name, title = "express", "Eleusis Express"
    view_type = ExpressView
    head_counts, packs = range(2, 8), 2
    hand_size = EXPRESS_HAND
    defaults = (("hint", False),)

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Play a card, or declare no play if you think that none fits. A refused card makes "
            "you draw one. After an accepted card or a true no-play you may guess the rule, at "
            "no cost. You score 12 less the cards you hold, 6 more for the right guess, and 3 "
            "more for an empty hand."
        )

    @classmethod
    def guesses_in_play(cls, options: Options) -> bool:
        return True

    def _start(self, deal: Sequence[Card]) -> None:
        super()._start(deal)
        self._guessing = False
        self._guesser: int | None = None
        self._wrong: list[str] = []

    def _next(self) -> tuple[int, ...]:
        goes_on = self._guesser is None and self._stock and all(self._hands)
        return (self._turn,) if goes_on or self._guessing else ()

    def _may_guess(self, seat: int | None) -> bool:
        return self._guessing and seat in self._playing()

    def _plays(self, seat: int) -> list[Move]:
        return [Pass()] if self._guessing else self._card_plays(seat)

    def _play(self, seat: int, move: Move) -> None:
        if self._guessing:
            self._guess(seat, move.guessed)
            self._guessing = False
        else:
            self._guessing = self._lay(seat, move)
            if not self._guessing:
                self._draw(seat, 1)
                self._tell(seat, "drew 1")
        if not self._guessing:
            self._turn = (seat + 1) % self.seats

    def _lay(self, seat: int, move: Move) -> bool:
        """Whether the player was right."""
        if isinstance(move, Play):
            self._hands[seat].remove(move.card)
            self._tell_verdict(seat, [move.card], accepted := self._place(move.card))
            return accepted
        if card := self._fitting(seat):
            self._put_down(seat, card)
        else:
            self._swap_hand(seat, fewer=1)
        return not card

    def _guess(self, seat: int, guess: str | None) -> None:
        if guess is None:
            return
        if self._judge(guess, self.layout):
            self._guesser = seat
        else:
            self._wrong.append(guess)
        self._tell(seat, f"guessed {'right' if self._guesser == seat else 'wrong'}")

    def why_ended(self) -> str:
        ran_out = not self._next() and self._guesser is None and all(self._hands)
        return "The stock has run out." if ran_out else ""

    def view(self, seat: int | None) -> ExpressView:
        return ExpressView(
            **self._shared_view(seat),
            hand=self._hand_of(seat),
            hand_sizes=tuple(map(len, self._hands)),
            stock=len(self._stock),
            wrong_guesses=tuple(self._wrong),
        )

    def _scores(self) -> Scores:
        return express_scores([len(hand) for hand in self._hands], self._guesser)
