"""A puzzle: everyone tries to explain the same fixed layout."""

from ...grammar.analysis.survey import QUICK_BUDGET, survey
from ...grammar.layout import Layout
from ...oracle.dealer import warning_for
from ...oracle.moves import Guess, Move
from ...oracle.oracle import Judgement
from ...support.errors import EleusisError
from ..pupils import Names, Pupils
from ..puzzles import make_puzzle
from .exercise import Exercise
from .plan import Plan
from .table import Audience, Json, Standing, Table


class PuzzleTable(Table):
    """It is never dealt. A solver scores 10, less 2 for each wrong guess, and at least 2.

    The counterexample to a wrong guess is added to that pupil's layout alone.
    """

    def layout_for(self, pupil: int | None) -> Layout:
        guesses = [] if pupil is None else self.guesses[pupil]
        shown = [guess.counterexample for guess in guesses if guess.counterexample]
        return shown[-1] if shown else self.layout

    def evidence(self, pupil: int) -> tuple[Layout, ...]:
        return (self.layout_for(pupil),)

    def admit(self, pupil: int) -> None:
        self.pupils.append(pupil)

    def waiting(self) -> list[int]:
        return [] if self._stopped else [pupil for pupil in self.pupils if not self.found(pupil)]

    def waits_for(self, pupil: int | None) -> bool:
        return not self._stopped and pupil in self.pupils and not self.found(pupil)

    def is_finished(self) -> bool:
        return self._stopped or all(map(self.found, self.pupils))

    def audience(self, mover: int, before: Layout) -> Audience:
        return None if self.found(mover) else [mover]

    def allows(self, pupil: int, move: Move) -> bool:
        return self.waits_for(pupil) and isinstance(move, Guess)

    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None:
        if not self.allows(pupil, move):
            raise EleusisError("a puzzle takes only guesses")

    def stop(self, for_good: bool) -> None:
        self._stopped = for_good

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        guesses = [] if pupil is None else self.guesses[pupil]
        view = {"game": "puzzle", "layout": str(self.layout_for(pupil))}
        wrong = [guess.text for guess in guesses if not guess.right]
        return {"view": view | {"may_guess": self.waits_for(pupil), "wrong_guesses": wrong}}

    def standings(self, names: Names) -> list[Standing]:
        return [Standing(pupil, names[pupil], *self._score(pupil)) for pupil in self.pupils]

    def _score(self, pupil: int) -> tuple[int | None, str]:
        if not self.found(pupil):
            return (0 if self._stopped else None), ""
        wrong = len(self.guesses[pupil]) - 1
        return max(2, 10 - 2 * wrong), f"10 − 2 × wrong guesses {wrong}"


class Puzzle(Exercise):
    table_type = PuzzleTable
    own_pace = fixed_layout = usually_explains = True
    deals_cards = False

    @staticmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        return "puzzle", {}

    def seating(self, plan: Plan, pupils: Pupils, seed: int) -> list[Json]:
        if survey(self.secret, QUICK_BUDGET).dead_end:
            raise EleusisError(f"a puzzle needs another rule. {warning_for(self.secret)}")
        return super().seating(plan, pupils, seed)

    def cards_for(self, entry: Json, seed: int) -> Json:
        return {"layout": str(make_puzzle(self.secret, seed))}

    def title(self) -> str:
        return "Puzzle"

    def how(self) -> str:
        return "Find a rule that explains every card. Each wrong guess costs 2 of your 10 points."
