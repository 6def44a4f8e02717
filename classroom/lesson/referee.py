"""A table with real cards. One person taps in every player's moves."""

from collections.abc import Sequence

from ...grammar.rule import Rule
from ...oracle.game import Options
from ...oracle.moves import Move, Pass
from ...oracle.oracle import Judgement
from ...support.errors import EleusisError
from .tables import GameTable, Json, Names


class RefereeTable(GameTable):
    """It is dealt when the starter is tapped, and stays open for an undo until it is stopped."""

    real_cards = True

    def __init__(
        self, game: str, options: Options, secret: Rule, referee: int, people: Sequence[str]
    ) -> None:
        """`people` are the dealer, whose name may be empty, and the players from their left."""
        super().__init__(game, options, [referee], None)
        self.secret, self._people = secret, people
        self._taps: list[tuple[int, int]] = []  # the moves and the guesses before each
        self._stopped = False

    @property
    def players(self) -> int:
        return len(self._people) - 1

    def seat_of(self, pupil: int | None) -> int | None:
        return (
            next(iter(self.played.to_move()), None)
            if self.played and pupil in self.pupils
            else None
        )

    def waiting(self) -> list[int]:
        return [] if self._stopped else self.pupils

    def move(self, pupil: int, move: Move, judged: Judgement | None, expects: bool | None) -> None:
        if pupil not in self.waiting() or not self.played:
            raise EleusisError("only the referee taps the cards, and the starter comes first")
        self._taps.append((len(self.played.moves), len(self.played.judgements)))
        try:
            # Whoever lays the next card ends the chance to guess or to prophesy.
            if (
                move.laid
                and (seats := self.played.to_move())
                and Pass() in self.played.legal(seats[0])
            ):
                self._apply(pupil, Pass(), None)
            if not self.played.to_move():
                raise EleusisError("the cards are played out")
            self._apply(pupil, move, judged)
        except EleusisError:
            self._take_back()
            raise
        self.turns[pupil] += 1

    def same_match(self, other: object) -> bool:
        if not isinstance(other, RefereeTable) or self.players == 1:
            return False
        return (self.game, {*self._people}) == (other.game, {*other._people})

    def undo(self) -> None:
        if self._taps:
            self._take_back()
        else:
            self.played = None
        self.turns[self.pupils[0]] += 1

    def _take_back(self) -> None:
        assert self.played and self.secret
        moves, guesses = self._taps.pop()
        kept = self.played.moves[:moves], self.played.judgements[:guesses]
        self._deal(self.secret, self._cards, *kept)

    def stop(self, for_good: bool) -> None:
        super().stop(for_good)
        self._stopped = True

    def _seated(self) -> Sequence[int | None]:
        return [None] * self.players

    def _seat_names(self, names: Names) -> list[str]:
        return list(self._people[1:])

    def _dealer_name(self, names: Names) -> str:
        return self._people[0]

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        seen = super().seen_by(pupil, names)
        # The hands in the round are only stand-ins for the real ones.
        seen.pop("legal", None)
        if seen["view"]:
            seen["view"]["hand"] = []
        return seen
