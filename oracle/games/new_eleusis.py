"""New Eleusis, by Robert Abbott (1977)."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ...grammar.cards import DECK, Card, labels
from ...grammar.events import Refused
from ...grammar.rule import Rule
from ...support.errors import EleusisError
from ...support.seeds import derived_seed
from ..game import Options, Scores
from ..moves import LONGEST_STRING, Call, Move, Pass, PlayString, Prophesy, ShowHand
from ..oracle import Oracle
from ..scoring import Prophecy, new_eleusis_scores
from ..views.games import NewEleusisView, Stage
from .card_round import CardRound
from .drawing_round import DrawingRound

PENALTY = 5  # for a false no-play, and for a fallen Prophet
# Sudden death bounds a round: under 400 cards are laid, and each costs at most five.
_SPARE_PACKS = 40


class NewEleusis(DrawingRound):
    """With `short`, sudden death comes after 30 and 20 cards, not 40 and 30.

    In edition 1, nobody could become Prophet after a no-play.
    """

    name, title = "new-eleusis", "New Eleusis"
    view_type = NewEleusisView
    usual_seats, hand_size, never_dealt = 4, 14, 10
    head_counts, packs, adds_packs = range(3, 8), 2, True
    latest_edition = 2
    defaults = (*CardRound.defaults, ("short", False))

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Get rid of your cards. Play a string of one to four, or declare no play. A wrong "
            "string draws two cards for each in it, and in sudden death it expels you. After "
            "your play you may become Prophet, who calls every play and scores for each card, "
            "but falls at the first wrong call."
        )

    @classmethod
    def shuffled(cls, oracle: Oracle, seats: int, seed: int, options: Options) -> list[Card]:
        rng = Random(derived_seed(seed, "spare packs"))
        spare = [card for _ in range(_SPARE_PACKS) for card in rng.sample(DECK, len(DECK))]
        return super().shuffled(oracle, seats, seed, options) + spare

    @classmethod
    def objection_to(cls, secret: Rule) -> str:
        advice = "In New Eleusis it should depend on the main line alone."
        return f"This rule looks at refusals. {advice}" if secret.machine.sees_refusals else ""

    def _start(self, deal: Sequence[Card]) -> None:
        super()._start(deal)
        self._turn = (self.layout.line[0].rank - 1) % self.seats
        self._stage: Stage = "play"
        self._opened = len(self.pack(self.seats))  # cards of the deal
        self._prophecy: Prophecy | None = None
        self._have_prophesied: set[int] = set()
        self._expelled: set[int] = set()
        self._on_table = 1
        self._offered: Move = Pass()  # the play that waits for the Prophet

    @property
    def deal(self) -> tuple[Card, ...]:
        return super().deal[: self._opened]

    def _draw(self, seat: int, count: int) -> None:
        while len(self._stock) < count:
            if self._opened == len(self._deal):
                raise EleusisError("the deal has too few cards")
            self._stock += self._deal[self._opened : self._opened + len(DECK)]
            self._opened += len(DECK)
        super()._draw(seat, count)

    @property
    def _prophet(self) -> int | None:
        return self._prophecy.seat if self._prophecy else None

    def _still_in(self) -> list[int]:
        return [s for s in range(self.seats) if s not in self._expelled and s != self._prophet]

    def _until_sudden_death(self) -> int:
        alone, under_prophet = (30, 20) if self.options["short"] else (40, 30)
        start = self._prophecy.before + under_prophet if self._prophecy else alone
        return max(0, start - self._on_table)

    def _next(self) -> tuple[int, ...]:
        if not all(self._hands) or not self._still_in():
            return ()
        if self._prophecy and self._stage in ("call", "pick"):
            return (self._prophecy.seat,)
        return (self._turn,)

    def _whose_play(self, seat: int, move: Move) -> int | None:
        return self._turn  # also when it is the Prophet's call that settles it

    def _hand_in_use(self, seat: int) -> list[Card]:
        return self._hands[seat] if self._stage == "play" else []

    def _plays(self, seat: int) -> list[Move]:
        if self._stage == "call":
            return [Call(True), Call(False)]
        if self._stage == "prophesy":
            return [Pass(), Prophesy()]
        plays = self._card_plays(self._turn)
        return plays[:-1] if self._stage == "pick" else plays

    def _allows(self, seat: int, move: Move) -> bool:
        if isinstance(move, PlayString) and self._playing() and self._stage == "play":
            held = Counter(move.cards) <= Counter(self._hands[seat])
            return held and 1 < len(move.cards) <= LONGEST_STRING
        return super()._allows(seat, move)

    def _play(self, seat: int, move: Move) -> None:
        if self._stage == "prophesy":
            if isinstance(move, Prophesy):
                self._prophecy = Prophecy(seat, self._on_table, 0, 0)
                self._have_prophesied.add(seat)
                self._tell(seat, "became Prophet")
            self._pass_the_turn()
        elif isinstance(move, Call):
            self._call(seat, move.accepted)
        elif self._stage == "pick":
            (card,) = move.laid
            self._tell(seat, f"picked {card.label}")
            fits = self._oracle.accepts(card, self.layout)
            self._settle(overthrows=not fits, picked=card if fits else None)
        else:
            self._offered = move
            if self._prophecy:
                self._stage = "call"
                what = "declared no play, showing" if isinstance(move, ShowHand) else "offered"
                self._tell(seat, f"{what} {labels(move.laid)}")
            else:
                self._settle(overthrows=False)

    def _offer_is_right(self) -> bool:
        if isinstance(self._offered, ShowHand):
            return not self._fitting(self._turn)
        layout = self.layout
        for card in self._offered.laid:
            if not self._oracle.accepts(card, layout):
                return False
            layout = layout.play(card, True)
        return True

    def _call(self, prophet: int, call: bool) -> None:
        self._tell(prophet, f"called it {'right' if call else 'wrong'}")
        right = self._offer_is_right()
        if isinstance(self._offered, ShowHand) and not right and not call:
            self._stage = "pick"
        else:
            self._settle(overthrows=call != right)

    def _settle(self, overthrows: bool, picked: Card | None = None) -> None:
        """The dealer's verdict on the offered play, and all that follows from it."""
        seat, right, fatal = self._turn, self._offer_is_right(), not self._until_sudden_death()
        if overthrows and self._prophecy:
            self._tell(self._prophecy.seat, f"fell as Prophet, and drew {PENALTY}")
            self._draw(self._prophecy.seat, PENALTY)
            self._prophecy = None
        no_play = isinstance(self._offered, ShowHand)
        penalty = self._settle_no_play(picked) if no_play else self._settle_string(right)
        if not right and not overthrows:
            self._draw(seat, penalty)
            self._tell(seat, f"drew {penalty} and was expelled" if fatal else f"drew {penalty}")
            if fatal:
                self._expelled.add(seat)
        barred = self._prophecy or seat in self._have_prophesied | self._expelled
        if not barred and len(self._still_in()) > 2 and (self.edition > 1 or not no_play):
            self._stage = "prophesy"
        else:
            self._pass_the_turn()

    def _settle_no_play(self, picked: Card | None) -> int:
        if card := picked or self._fitting(self._turn):
            self._put_down(self._turn, card)
            self._count(right=1)
        else:
            self._swap_hand(self._turn, fewer=4)
        return PENALTY

    def _settle_string(self, right: bool) -> int:
        cards = self._offered.laid
        for card in cards:
            self._hands[self._turn].remove(card)
        if right:
            for card in cards:
                self._place(card)
            self._count(right=len(cards))
        else:
            self.layout = self.layout.add(Refused(cards))
            self._count(wrong=len(cards))
        self._tell_verdict(self._turn, cards, right)
        return 2 * len(cards)

    def _count(self, right: int = 0, wrong: int = 0) -> None:
        self._on_table += right + wrong
        if since := self._prophecy:
            self._prophecy = since._replace(right=since.right + right, wrong=since.wrong + wrong)

    def _pass_the_turn(self) -> None:
        self._stage = "play"
        still_in = self._still_in() or [self._turn]
        self._turn = min(still_in, key=lambda seat: (seat - self._turn - 1) % self.seats)

    def view(self, seat: int | None) -> NewEleusisView:
        stage = self._stage if self._playing() else "over"
        offered = self._offered if stage in ("call", "pick") else Pass()
        return NewEleusisView(
            **self._shared_view(seat),
            stage=stage,
            hand=self._hand_of(seat),
            hand_sizes=tuple(map(len, self._hands)),
            offered=offered.laid,
            no_play=isinstance(offered, ShowHand),
            prophet=self._prophet,
            expelled=tuple(sorted(self._expelled)),
            until_sudden_death=self._until_sudden_death(),
        )

    def _scores(self) -> Scores:
        return new_eleusis_scores([len(hand) for hand in self._hands], self._prophecy)
