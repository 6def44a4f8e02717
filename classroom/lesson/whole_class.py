"""The two tables at which the whole class sits: Delfy, and a puzzle."""

from collections.abc import Sequence

from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.game import Options
from ...oracle.moves import Call, Guess, Move, Pass
from ...oracle.oracle import Judgement
from ...oracle.views.games import DelfyView
from ...support.errors import EleusisError
from ..debrief import Choice
from .tables import GameTable, Json, Names, Standing, Table


class DelfyTable(GameTable):
    def __init__(self, options: Options, pupils: Sequence[int]) -> None:
        super().__init__("delfy", options, pupils, None)
        self.votes: list[tuple[int, int]] = []  # for each card that has been placed

    def _view(self, pupil: int | None = None) -> DelfyView:
        view = self.played.view(self.seat_of(pupil)) if self.played else None
        assert isinstance(view, DelfyView)
        return view

    def admit(self, pupil: int) -> None:
        """The round is played again, with the latecomer passing on the cards so far."""
        if not (self.played and self.secret and self._view().card):
            return
        seat, moves = self.players, list[tuple[int, Move]]()
        for first in range(0, len(self.played.moves) + 1, seat):
            calls = self.played.moves[first : first + seat]
            moves += [*calls, (seat, Pass())] if len(calls) == seat else calls
        self.pupils.append(pupil)
        self._deal(self.secret, self._cards, moves, [])

    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None:
        before = len(self.layout)
        super()._apply(pupil, move, judgement)
        if len(self.layout) > before:
            calls = self._view().last_calls
            self.votes.append((calls.count(True), calls.count(False)))

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        """Each sees only their own calls and tokens: nobody is shown up before the class."""
        view, seat = self._view(pupil), self.seat_of(pupil)
        shared = {"game": view.game, "layout": str(view.layout), "may_guess": view.may_guess}
        shared |= {"card": view.card and str(view.card), "cards_left": view.cards_left}
        seen: Json = {"view": shared, "votes": self.votes[-1] if self.votes else None}
        if seat is not None and self.played:
            latest = next((move for s, move in reversed(self.played.moves) if s == seat), None)
            called = seat not in view.to_move and view.card and isinstance(latest, Call)
            seen["call"] = latest.to_json()["accepted"] if called and latest else None
            seen["last_call"] = view.last_calls[seat] if view.last_calls else None
            seen["tokens"] = view.tokens[seat]
        return seen

    def standings(self, names: Names) -> list[Standing]:
        """The pairwise scores of thirty followers would dwarf all else, so tokens come first."""
        rows = zip(super().standings(names), self._view().tokens, strict=True)
        return [row._replace(tally=tokens) for row, tokens in rows]

    def choices(self, names: Names) -> list[Choice]:
        return [Choice(), *(Choice(votes=votes) for votes in self.votes)]


class PuzzleTable(Table):
    """A solver scores 10, less 2 for each wrong guess, and at least 2."""

    def __init__(self, secret: Rule, layout: Layout, pupils: Sequence[int]) -> None:
        super().__init__(secret, pupils, None)
        self._layout, self._stopped = layout, False

    @property
    def layout(self) -> Layout:
        return self._layout

    def admit(self, pupil: int) -> None:
        self.pupils.append(pupil)

    def waiting(self) -> list[int]:
        return [] if self._stopped else [pupil for pupil in self.pupils if not self.found(pupil)]

    def allows(self, pupil: int, move: Move) -> bool:
        return pupil in self.waiting() and isinstance(move, Guess)

    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None:
        if not self.allows(pupil, move):
            raise EleusisError("a puzzle takes only guesses")

    def stop(self, for_good: bool) -> None:
        self._stopped = for_good

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        guesses = [] if pupil is None else self.guesses[pupil]
        view = {"game": "puzzle", "layout": str(self.layout), "may_guess": pupil in self.waiting()}
        return {"view": view | {"wrong_guesses": [text for text, right in guesses if not right]}}

    def standings(self, names: Names) -> list[Standing]:
        def standing(pupil: int) -> Standing:
            if not self.found(pupil):
                return Standing(pupil, names[pupil], 0 if self._stopped else None, "")
            wrong = len(self.guesses[pupil]) - 1
            working = f"10 − 2 × wrong guesses {wrong}"
            return Standing(pupil, names[pupil], max(2, 10 - 2 * wrong), working)

        return list(map(standing, self.pupils))
