"""Delfy: the whole class sits at one table, and all call each card at once."""

from ...oracle.moves import Call, Move, Pass
from ...oracle.views.games import DelfyView
from ..debrief import Choice
from ..pupils import Names
from .exercise import Exercise
from .plan import Plan
from .table import Json, Standing, Table


class DelfyTable(Table):
    def _view(self, pupil: int | None = None) -> DelfyView:
        view = self.played.view(self.seat_of(pupil)) if self.played else None
        assert isinstance(view, DelfyView)
        return view

    def _calls_by_card(self) -> list[list[tuple[int, Move]]]:
        """The last list is for the card on show, and is not complete."""
        moves = self.played.moves if self.played else []
        return [moves[n * self.players : (n + 1) * self.players] for n in range(len(self.layout))]

    def admit(self, pupil: int) -> None:
        """The round is played again, with the latecomer passing on the cards so far."""
        if self.secret and self._view().card:
            *placed, on_show = self._calls_by_card()
            moves = [move for calls in placed for move in (*calls, (self.players, Pass()))]
            self.pupils.append(pupil)
            self._replay(self.secret, moves + on_show, [])

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        """Each sees only their own calls and tokens: nobody is shown up before the class."""
        view, seat = self._view(pupil), self.seat_of(pupil)
        shared = {"game": view.game, "layout": str(view.layout), "may_guess": view.may_guess}
        shared |= {"card": view.card and str(view.card), "cards_left": view.cards_left}
        votes = view.last_calls.count(True), view.last_calls.count(False)
        seen: Json = {"view": shared, "votes": votes if view.last_calls else None}
        if seat is not None and self.played:
            latest = next((move for s, move in reversed(self.played.moves) if s == seat), None)
            called = view.card and seat not in view.to_move
            seen["call"] = latest.accepted if called and isinstance(latest, Call) else None
            seen["last_call"] = view.last_calls[seat] if view.last_calls else None
            seen["tokens"] = view.tokens[seat]
        return seen

    def standings(self, names: Names) -> list[Standing]:
        """The pairwise scores of thirty followers would dwarf all else, so tokens come first."""
        rows = zip(super().standings(names), self._view().tokens, strict=True)
        return [row._replace(tokens=tokens) for row, tokens in rows]

    def choices(self, names: Names) -> list[Choice]:
        calls = [[move for _, move in made] for made in self._calls_by_card()[:-1]]
        votes = [(made.count(Call(True)), made.count(Call(False))) for made in calls]
        return [Choice(), *(Choice(votes=pair) for pair in votes)]


class Delfy(Exercise):
    table_type = DelfyTable
    simultaneous = seats_teams = True
    scores_title = "Tokens"

    @staticmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        options = {"cards": plan.cards, "ledger": plan.ledger, "abstain": True, "guesses": True}
        return "delfy", options
