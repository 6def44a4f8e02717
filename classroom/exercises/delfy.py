"""Delfy: the whole class sits at one table, and all call each card at once."""

from ...grammar.layout import Layout
from ...oracle.games import delfy
from ...oracle.moves import Call, Guess, Move, Pass
from ...oracle.oracle import Judgement
from ...oracle.views.games import DelfyView
from ...support.errors import EleusisError
from ..debrief import Choice
from ..guesses import IN_WORDS, Ruling
from ..pupils import Names
from .exercise import Exercise
from .plan import Plan
from .table import Audience, Json, Standing, Table


class DelfyTable(Table):
    """A team's call, or whether it has the rule, is only a mark until the teacher goes on.

    So the card does not turn at the last team's entry, which may have been a slip.
    """

    @property
    def _game(self) -> delfy.Delfy:
        assert isinstance(self.played, delfy.Delfy)
        return self.played

    def _view(self, pupil: int | None = None) -> DelfyView:
        return self._game.view(self.seat_of(pupil))

    # These two are asked for each of hundreds of pupils, so they build no list.

    def waits_for(self, pupil: int | None) -> bool:
        return self.seat_of(pupil) in self._game.to_move()

    def is_finished(self) -> bool:
        return not self._game.to_move()

    def move(self, pupil: int, move: Move, ruling: Ruling | None, expects: bool | None) -> None:
        super().move(pupil, move, ruling, expects)
        self.marks.pop(pupil, None)

    def audience(self, mover: int, before: Layout) -> Audience:
        return [mover] if self.layout is before and not self.is_finished() else None

    def change_call(self, pupil: int, accepted: bool) -> None:
        self._game.change_call(self.pupils.index(pupil), Call(accepted))

    def mark(self, team: int, yes: bool | None) -> None:
        """None clears the mark."""
        if not self.waits_for(team):
            raise EleusisError("nobody is waiting for that team")
        if yes is None:
            self.marks.pop(team, None)
        else:
            self.marks[team] = yes

    def turn_card(self) -> None:
        """The marks become calls, and whoever else has not called passes."""
        if not self._view().card:
            raise EleusisError("there is no card to turn")
        for pupil in self.waiting():
            self.move(pupil, Call(self.marks[pupil]) if pupil in self.marks else Pass(), None, None)

    def stop(self, for_good: bool) -> None:
        if self._view().card:
            self.marks.clear()
        elif for_good:
            for team, right in list(self.marks.items()):
                self.move(team, Guess(f"{IN_WORDS}said aloud"), Ruling(Judgement(right)), None)
        super().stop(for_good)

    def _calls_by_card(self) -> list[list[tuple[int, Move]]]:
        """The last list is for the card on show, and is not complete."""
        moves = self._game.moves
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
        if seat is not None:
            seen["call"] = self._game.call_of(seat)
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
