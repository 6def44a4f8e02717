"""Traditional dominoes, Lightning (Błyskawica) and Blind (Domino ślepe)."""

from collections.abc import Sequence

from ...support.seeds import derived_seed
from ..game import Options
from ..moves import Draw, Move, Pass, Place, Tile, Tuck
from .domino_round import DominoRound

_SCORING = (
    "Whoever plays their last tile wins the pips in the other hands. If the line is blocked, "
    "the lightest hand wins the differences."
)
OPEN_AT = 3  # tiles; also the most that an open hand may play in a turn
MOST_IDLE_TURNS = 100


class Traditional(DominoRound):
    name, title = "dominoes", "Dominoes"
    hand_sizes = ((2, 7), (3, 5), (4, 5))
    usual_seats = 2

    @staticmethod
    def how(options: Options) -> str:
        return f"Match a tile to either end of the line, or draw until you can. {_SCORING}"

    def _opening_tile(self) -> Tile:
        return max(self._dealt(), key=lambda tile: (tile[0] == tile[1], sum(tile), tile[0]))

    def _legal(self, seat: int) -> list[Move]:
        return self._placings(self._hands[seat]) or [Draw() if self._stock else Pass()]

    def _apply(self, seat: int, move: Move) -> None:
        if isinstance(move, Draw):
            self._draw(seat)
        else:
            self._place_or_pass(seat, move)
            self._end_turn()


class Lightning(DominoRound):
    name, title = "dominoes-lightning", "Lightning dominoes"
    hand_sizes = ((4, 7), (5, 5), (6, 4), (7, 4), (8, 3))
    usual_seats = 4

    def __init__(self, seats: int, deal: Sequence[Tile], options: Options) -> None:
        super().__init__(seats, deal, options)
        self._stock = []

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Match as many tiles as you like to either end of the line, at least one if you can; "
            f"then pass. Nobody draws. {_SCORING}"
        )

    def _opening_tile(self) -> Tile:
        return min(tile for tile in self._dealt() if tile[0] == tile[1])

    def _legal(self, seat: int) -> list[Move]:
        placings = self._placings(self._hands[seat])
        return placings if placings and not self._placed else [*placings, Pass()]

    def _apply(self, seat: int, move: Move) -> None:
        self._place_or_pass(seat, move)
        if isinstance(move, Pass):
            self._end_turn()


class Blind(DominoRound):
    name, title = "dominoes-blind", "Blind dominoes"
    hand_sizes = ((2, 8), (3, 8), (4, 7))
    usual_seats = 2

    def __init__(self, seats: int, deal: Sequence[Tile], options: Options) -> None:
        super().__init__(seats, deal, options)
        self._seen = {self._opener}  # each by its owner
        self._open: set[int] = set()
        self._may_place, self._idle_turns = True, 0

    @staticmethod
    def how(options: Options) -> str:
        return (
            "Your tiles lie face down. Look at the rightmost: play it, or tuck it to the left "
            "end. Then you may draw one. Once you are down to three you see your tiles, and may "
            f"play up to three in a turn. {_SCORING} "
            f"{MOST_IDLE_TURNS} turns with no tile played also block it."
        )

    def _opening_tile(self) -> Tile:
        # The lot comes from the whole shuffle, so a record needs no seed and it tells of no tile.
        return self._hands[derived_seed(0, "lot", self._deal) % self.seats][-1]

    def _blocked(self) -> bool:
        return self._idle_turns >= MOST_IDLE_TURNS or super()._blocked()

    def _known(self, seat: int) -> tuple[Tile | None, ...]:
        hand, face_up = self._hands[seat], seat in self._open
        return tuple(tile if face_up or tile in self._seen else None for tile in hand)

    def _legal(self, seat: int) -> list[Move]:
        hand, closing = self._hands[seat], [Pass(), Draw()] if self._stock else [Pass()]
        if not self._line:
            return self._placings(hand)
        if not self._may_place:
            return [*closing]
        if seat in self._open:
            return [*self._placings(hand), *closing]
        return [*self._placings(hand[-1:]), Tuck()]

    def _apply(self, seat: int, move: Move) -> None:
        hand = self._hands[seat]
        if isinstance(move, Tuck):
            hand.insert(0, hand.pop())
            self._tell(seat, "tucked a tile away")
            self._may_place = False
        elif isinstance(move, Place):
            self._place(seat, move)
            self._may_place = seat in self._open and self._placed < OPEN_AT
            if len(hand) <= OPEN_AT:
                self._open.add(seat)
        elif isinstance(move, Draw):
            self._draw(seat)
        elif self._may_place:
            self._place_or_pass(seat, move)
        if isinstance(move, Pass | Draw) or not (self._may_place or self._stock):
            self._end_turn()

    def _end_turn(self) -> None:
        self._idle_turns = 0 if self._placed else self._idle_turns + 1
        super()._end_turn()
        self._may_place = True
        if self.to_move():
            self._seen.add(self._hands[self._turn][-1])
