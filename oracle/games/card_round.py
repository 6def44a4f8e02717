"""What all rounds with a secret rule share: the starter, the layout and the closing guesses."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

from ...grammar.cards import DECK, Card, labels
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...support.errors import EleusisError
from ...support.seeds import derived_seed
from ..game import IllegalMoveError, Options, Round
from ..moves import Guess, Move, Pass, ShowHand
from ..oracle import Judgement, Oracle


class CardRound(Round):
    """Options: `hint` gives the rule's hint; `guesses` lets each seat name the rule at the end.

    With `real_cards`, the hands are on a real table: the deal only counts them, and each move says
    which cards it took.

    When a ruling of a game is corrected, its `latest_edition` goes up. A stored round names its
    `edition`, and is replayed under that.
    """

    head_counts: ClassVar[range]  # how many may play
    who_plays: ClassVar[str] = "players beside the dealer"
    packs: ClassVar[int] = 1
    adds_packs: ClassVar[bool] = False  # when the stock runs out
    latest_edition: ClassVar[int] = 1
    dealer_scores = True
    defaults = (("hint", False), ("guesses", False))

    def __init__(
        self,
        oracle: Oracle,
        seats: int,
        deal: Sequence[Card],
        options: Options,
        real_cards: bool = False,
        edition: int | None = None,
    ) -> None:
        super().__init__(seats, deal, options)
        self.edition = edition or self.latest_edition
        if self.edition > self.latest_edition:
            reason = f"edition {edition} of {self.title} needs a newer Eleusis Lab"
            raise EleusisError(reason)
        pack = self.pack(seats)
        more = Counter(deal) - Counter(pack)
        whole_packs = self.adds_packs and len(more) == 52 and len({*more.values()}) == 1
        if Counter(pack) - Counter(deal) or (more and not whole_packs):
            raise EleusisError(f"these are not the cards for {self.name} with {seats} players")
        self.judgements: list[Judgement] = []
        self.layout, self.real_cards = Layout(), real_cards
        self.stopped_after: int | None = None  # so many moves
        self._oracle = oracle
        self._hands: list[list[Card]] = [[] for _ in range(seats)]
        self._yet_to_guess = list(range(seats)) if self.options.get("guesses") else []
        self._start(deal)
        # For each event of the layout, the seat that put it to the dealer, if one did.
        self.played_by: list[int | None] = [None] * len(self.layout)

    @classmethod
    def pack(cls, seats: int) -> list[Card]:
        if seats not in cls.head_counts:
            counts = f"{cls.head_counts[0]} to {cls.head_counts[-1]:,}"
            raise EleusisError(f"{cls.title} takes {counts} {cls.who_plays}, not {seats}")
        return list(DECK * cls.packs)

    @classmethod
    def shuffled(cls, oracle: Oracle, seats: int, seed: int, options: Options) -> list[Card]:
        pack = cls.pack(seats)
        Random(derived_seed(seed, "pack")).shuffle(pack)
        return pack

    @classmethod
    def objection_to(cls, secret: Rule) -> str:
        """Why a rule that is fair does not suit this game, if it does not."""
        return ""

    @abstractmethod
    def _start(self, deal: Sequence[Card]) -> None:
        """Turn up the starter and deal the hands."""

    @abstractmethod
    def _next(self) -> tuple[int, ...]:
        """The seats to move, until the cards are done with."""

    @abstractmethod
    def _plays(self, seat: int) -> list[Move]:
        """The legal moves, until the cards are done with."""

    @abstractmethod
    def _play(self, seat: int, move: Move) -> None:
        """Carry out one of those moves, and `_tell` what it did."""

    @staticmethod
    def _first_starter(oracle: Oracle, cards: Sequence[Card]) -> int:
        for place, card in enumerate(cards):
            if oracle.accepts(card, Layout()):
                return place
        raise EleusisError("the rule allows no card of the pack as the starter")

    def _turn_up_starter(self, deal: Sequence[Card]) -> list[Card]:
        """Returns the stock, with the cards passed over under it."""
        pack = deal[: len(self.pack(self.seats))]
        first = self._first_starter(self._oracle, pack)
        self.layout = Layout().play(pack[first], True)
        return [*pack[first + 1 :], *pack[:first]]

    def stop(self) -> None:
        """End the play as it stands, as at the bell. Any closing guesses are still to come."""
        if self._playing():
            self.stopped_after = len(self.moves)

    def why_ended(self) -> str:
        """Once the cards are done with, the reason, if the players cannot see it for themselves."""
        return ""

    def _playing(self) -> tuple[int, ...]:
        return self._next() if self.stopped_after is None else ()

    def to_move(self) -> tuple[int, ...]:
        return self._playing() or tuple(self._yet_to_guess)

    def _may_guess(self, seat: int | None) -> bool:
        return not self._playing() and seat in self._yet_to_guess

    def _legal(self, seat: int) -> list[Move]:
        return self._plays(seat) if self._playing() else [Pass()]

    def _allows(self, seat: int, move: Move) -> bool:
        if move.guessed is not None and not self._may_guess(seat):
            return False
        return move.without_guess() in self._legal(seat)

    def apply(self, seat: int, move: Move) -> None:
        if isinstance(move, Move) and move.guessed is not None and self.allows(seat, move):
            move = move.with_guess(self._oracle.read(move.guessed))
        if self.real_cards and seat in self._playing() and (hand := self._hand_in_use(seat)):
            fewest = len(hand) if isinstance(move, ShowHand) else 0
            if not fewest <= len(move.laid) <= len(hand):
                raise IllegalMoveError(f"that hand holds {len(hand)}, not {len(move.laid)}")
            hand[: len(move.laid)] = move.laid
        player = self._whose_play(seat, move)
        super().apply(seat, move)
        self.played_by += [player] * (len(self.layout) - len(self.played_by))

    def _whose_play(self, seat: int, move: Move) -> int | None:
        """Whose cards this move would bring to the layout."""
        return seat if move.laid else None

    def _hand_in_use(self, seat: int) -> list[Card]:
        """The hidden hand that the seat now plays from, if any."""
        return self._hands[seat]

    def _apply(self, seat: int, move: Move) -> None:
        if self._playing():
            self._play(seat, move)
            return
        if isinstance(move, Guess):
            self._judge(move.rule, self.layout)
        self._yet_to_guess.remove(seat)

    def _judge(self, guess: str, layout: Layout) -> bool:
        self.judgements.append(self._oracle.judge(guess, layout))
        return self.judgements[-1].right

    def _place(self, card: Card) -> bool:
        accepted = self._oracle.accepts(card, self.layout)
        self.layout = self.layout.play(card, accepted)
        return accepted

    def _tell_verdict(self, seat: int, cards: Sequence[Card], accepted: bool) -> None:
        self._tell(seat, f"played {labels(cards)}: {'accepted' if accepted else 'refused'}")

    def _hand_of(self, seat: int | None) -> tuple[Card, ...]:
        return () if seat is None or self.real_cards else tuple(sorted(self._hands[seat]))

    def _shared_view(self, seat: int | None) -> dict[str, Any]:
        return super()._shared_view(seat) | {
            "may_guess": self._may_guess(seat),
            "layout": self.layout,
            "hint": self._oracle.hint if self.options["hint"] else "",
        }
