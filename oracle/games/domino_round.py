"""What all games of dominoes share: the tiles, the line, and the scores."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import ClassVar

from ...support.errors import EleusisError
from ...support.seeds import derived_seed
from ..game import Options, Round, Scores
from ..moves import Move, Place, Tile, tile_text
from ..views.games import DominoView

TILES: tuple[Tile, ...] = tuple((high, low) for high in range(7) for low in range(high + 1))
MATCH_POINTS = 100


def domino_scores(pips: Sequence[int], went_out: int | None) -> Scores:
    """`pips` are those left in each hand. Nobody deals, and losers are not debited."""

    def winnings(seat: int, own: int) -> tuple[int, str]:
        if seat == went_out:
            return sum(pips), f"went out: the others' {sum(pips)} pips"
        if went_out is not None or own > min(pips):
            return 0, f"{own} pips left"
        gaps = [other - own for other in pips if other > own]
        return sum(gaps), f"blocked, lightest with {own}: {' + '.join(map(str, gaps or [0]))}"

    scores, workings = zip(*(winnings(*pair) for pair in enumerate(pips)), strict=True)
    return Scores(0, scores, "", workings)


class DominoRound(Round):
    """A turn may take several moves. The opening tile is a move, though a forced one."""

    view_type = DominoView
    hand_sizes: ClassVar[tuple[tuple[int, int], ...]]  # players, and tiles each

    def __init__(self, seats: int, deal: Sequence[Tile], options: Options) -> None:
        super().__init__(seats, deal, options)
        if sorted(deal) != self.pack(seats):
            raise EleusisError(f"these are not the {len(TILES)} tiles")
        dealt = seats * dict(self.hand_sizes)[seats]
        self._hands = [list(deal[seat:dealt:seats]) for seat in range(seats)]
        self._stock = list(deal[dealt:])
        self._line: list[Tile] = []  # from the left, each as it lies
        self._placed = 0  # in this turn
        self._opener = self._opening_tile()
        self._turn = next(seat for seat, hand in enumerate(self._hands) if self._opener in hand)

    @classmethod
    def pack(cls, seats: int) -> list[Tile]:
        counts = list(dict(cls.hand_sizes))
        if seats not in counts:
            raise EleusisError(f"{cls.name} takes {counts[0]} to {counts[-1]} players, not {seats}")
        return list(TILES)

    @classmethod
    def shuffled(cls, seed: int) -> list[Tile]:
        return Random(derived_seed(seed, "tiles")).sample(TILES, len(TILES))

    @abstractmethod
    def _opening_tile(self) -> Tile: ...

    def _dealt(self) -> list[Tile]:
        return [tile for hand in self._hands for tile in hand]

    def _placings(self, tiles: Sequence[Tile]) -> list[Move]:
        if not self._line:
            return [Place(self._opener, "right")]
        ends = {"left": self._line[0][0], "right": self._line[-1][1]}
        return [Place(t, end) for t in sorted(tiles) for end, pips in ends.items() if pips in t]

    def _blocked(self) -> bool:
        return not self._stock and not self._placings(self._dealt())

    def to_move(self) -> tuple[int, ...]:
        return (self._turn,) if all(self._hands) and not self._blocked() else ()

    def _place(self, seat: int, move: Place) -> None:
        self._hands[seat].remove(tile := move.tile)
        if move.end == "left":
            self._line.insert(0, tile if tile[1] == self._line[0][0] else (tile[1], tile[0]))
        else:
            fits = not self._line or tile[0] == self._line[-1][1]
            self._line.append(tile if fits else (tile[1], tile[0]))
        self._placed += 1
        where = f" on the {move.end}" if len(self._line) > 1 else " to open"
        self._tell(seat, f"played {tile_text(tile)}{where}")

    def _draw(self, seat: int) -> None:
        self._hands[seat].append(self._stock.pop(0))
        self._tell(seat, "drew a tile")

    def _place_or_pass(self, seat: int, move: Move) -> None:
        if isinstance(move, Place):
            self._place(seat, move)
        elif not self._placed:
            self._tell(seat, "passed")

    def _end_turn(self) -> None:
        self._turn, self._placed = (self._turn + 1) % self.seats, 0

    def _known(self, seat: int) -> tuple[Tile | None, ...]:
        return tuple(sorted(self._hands[seat]))

    def view(self, seat: int | None) -> DominoView:
        return DominoView(
            **self._shared_view(seat),
            line=tuple(self._line),
            hand=() if seat is None else self._known(seat),
            hand_sizes=tuple(map(len, self._hands)),
            stock=len(self._stock),
            placed=self._placed,
        )

    def tiles_left(self) -> list[list[Tile]]:
        self._require_over()
        return self._hands

    def _scores(self) -> Scores:
        went_out = next((seat for seat, hand in enumerate(self._hands) if not hand), None)
        return domino_scores([sum(map(sum, hand)) for hand in self._hands], went_out)
