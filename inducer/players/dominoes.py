"""A player of dominoes that goes by the usual advice."""

from collections.abc import Sequence
from functools import cache

from ...oracle.moves import Draw, Move, Place, Tile
from ...oracle.views import View
from ...oracle.views.games import DominoView
from .player import Player

DOUBLE, FOLLOWER = 4, 3  # in pips: the worth of shedding a double, and of a tile that fits next


class Sensible(Player):
    """Plays whenever it can. It sheds heavy tiles and doubles first, keeps the ends open for its
    own hand, and where a turn takes several tiles, chains the most.

    In Blind it draws only when it knows that it is stuck and is not ahead.
    """

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        placings = [move for move in legal if isinstance(move, Place)]
        if not (isinstance(view, DominoView) and view.line):
            return legal[0]
        left, right = view.line[0][0], view.line[-1][1]
        hand = frozenset(filter(None, view.hand))
        if not placings:
            stuck = all(tile and not {left, right} & {*tile} for tile in view.hand)
            ahead = sum(size <= len(view.hand) for size in view.hand_sizes) == 1
            draws = stuck and not ahead and not view.placed and Draw() in legal
            return Draw() if draws else legal[0]

        def worth(move: Place) -> tuple[int, int]:
            used, kept = (left, right) if move.end == "left" else (right, left)
            ends, rest = (sum(move.tile) - used, kept), hand - {move.tile}
            followers = sum(bool({*tile} & {*ends}) for tile in rest)
            chain = 0 if view.game == "dominoes" else _longest_chain(rest, *ends)
            weight = sum(move.tile) + DOUBLE * (move.tile[0] == move.tile[1])
            return chain, weight + FOLLOWER * followers

        _longest_chain.cache_clear()
        return max(placings, key=worth)


@cache
def _longest_chain(hand: frozenset[Tile], one: int, other: int) -> int:
    chains = (
        1 + _longest_chain(hand - {tile}, *sorted((sum(tile) - used, kept)))
        for used, kept in ((one, other), (other, one))
        for tile in hand
        if used in tile
    )
    return max(chains, default=0)
