"""Solo, the game of the public Eleusis LLM benchmark: one player, who guesses the rule."""

from collections.abc import Sequence
from operator import attrgetter
from random import Random

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...support.errors import EleusisError
from ..game import Options, Scores
from ..moves import Move, Play
from ..oracle import Oracle
from ..scoring import solo_score, solo_scores
from ..views.games import SoloView
from .card_round import CardRound

_PACK = [Card(r, suit) for suit in ("hearts", "diamonds", "clubs", "spades") for r in range(1, 14)]
_PLAYS = [Play(card) for card in DECK]


class Solo(CardRound):
    """A `hand` of 0 means that any card may be played. `penalty` is the cost of a wrong guess.

    Without `guesses`, the cards are played out, and only the end has a guess, which scores nothing.
    """

    name, title = "solo", "Solo"
    view_type = SoloView
    usual_seats = 1
    adds_packs, dealer_scores = True, False
    defaults = (("hint", False), ("guesses", True), ("hand", 12), ("turns", 30), ("penalty", 2))
    limits = (("hand", 0, 52), ("turns", 1, 10_000), ("penalty", 0, 10_000))

    @staticmethod
    def how(options: Options) -> str:
        if not options.get("guesses", True):
            return "Find the secret rule by playing cards. You name it only at the end."
        return (
            "Find the secret rule. With each card you may guess it, before you see the verdict. "
            "A right guess scores the turns that are left, less a penalty for each wrong one."
        )

    @classmethod
    def pack(cls, seats: int) -> list[Card]:
        if seats != 1:
            raise EleusisError(f"Solo takes one player, not {seats}")
        return _PACK * 2

    @classmethod
    def guesses_in_play(cls, options: Options) -> bool:
        return bool(options["guesses"])

    @classmethod
    def reward(cls, options: Options, score: int) -> float:
        return score / options["turns"]

    @classmethod
    def no_stakes_score(cls, options: Options, turn: int | None) -> int | None:
        if not options["guesses"]:
            return None
        return solo_score(turn, 0, options["turns"], 0) if turn else 0

    @classmethod
    def shuffled(cls, oracle: Oracle, seats: int, seed: int, options: Options) -> list[Card]:
        """The benchmark's own way from a seed to a deal, with further packs enough for any game."""
        options, rng, deal = cls.checked_options(options), Random(seed), cls.pack(seats)
        rng.shuffle(deal)
        cls._first_starter(oracle, deal)  # with no starter at all, the loop would never end
        while not any(oracle.accepts(card, Layout()) for card in deal[options["hand"] :]):
            rng.shuffle(deal)
        passed = options["hand"] + cls._first_starter(oracle, deal[options["hand"] :]) + 1
        while len(deal) - passed < options["turns"]:
            rng.shuffle(more := cls.pack(seats))
            deal += more
        return deal

    def _start(self, deal: Sequence[Card]) -> None:
        size = self.options["hand"]
        self._hand, stock = list(deal[:size]), deal[size:]
        first = self._first_starter(self._oracle, stock)
        self.layout, self._stock = Layout().play(stock[first], True), list(stock[first + 1 :])
        self._wrong: list[str] = []
        self._solved_on: int | None = None
        self._yet_to_guess = [] if self.options["guesses"] else [0]
        if len(self._stock) < self.options["turns"]:
            raise EleusisError("the deal has too few cards")

    def _next(self) -> tuple[int, ...]:
        return () if self._solved_on or self._turns_taken() == self.options["turns"] else (0,)

    def _turns_taken(self) -> int:
        return len(self.layout) - 1

    def _may_guess(self, seat: int | None) -> bool:
        return seat in self._playing() if self.options["guesses"] else super()._may_guess(seat)

    def _plays(self, seat: int) -> list[Move]:
        return [_PLAYS[index] for index in sorted({card.index for card in self._hand or DECK})]

    def _play(self, seat: int, move: Move) -> None:
        assert isinstance(move, Play)
        accepted = self._oracle.accepts(move.card, self.layout)
        after = self.layout.play(move.card, accepted)
        if move.guess is not None:  # first, so that an unreadable one changes nothing
            if self._judge(move.guess, after):
                self._solved_on = len(self.layout)
            else:
                self._wrong.append(move.guess)
        if self._hand:
            self._hand[self._hand.index(move.card)] = self._stock[self._turns_taken()]
        self.layout = after
        self._tell_verdict(seat, [move.card], accepted)
        if move.guess is not None:
            self._tell(None, f"The guess is {'right' if self._solved_on else 'wrong'}")

    def view(self, seat: int | None) -> SoloView:
        turn = self._turns_taken() + 1
        turns, penalty = self.options["turns"], self.options["penalty"]
        # If the round is stopped early, the empty hand says that only the closing guess is due.
        no_hand = seat is None or (self.stopped_after is not None and self._may_guess(seat))
        return SoloView(
            **self._shared_view(seat),
            hand=() if no_hand else tuple(sorted(self._hand or DECK, key=attrgetter("index"))),
            turn=turn,
            turns=turns,
            penalty=penalty,
            worth=solo_score(turn, len(self._wrong), turns, penalty),
            wrong_guesses=tuple(self._wrong),
        )

    def _scores(self) -> Scores:
        turns, penalty = self.options["turns"], self.options["penalty"]
        return solo_scores(self._solved_on, len(self._wrong), turns, penalty)
