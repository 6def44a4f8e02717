"""How `bayes` does on the deal that a participant had. This runs in a worker."""

from ...grammar.rule import Rule
from ...inducer.learner import Learner
from ...inducer.players.learner_player import LearnerPlayer
from ...inducer.registry import DEFAULT_LEARNER, make_learner
from ...oracle.moves import Guess, Move
from ..exercises import EXERCISES
from ..exercises.table import Json, Table
from ..guesses import layout_after, ruling_on
from .lesson import PARTICIPANT

MOST_PUZZLE_GUESSES = 10


def played_by_bayes(start: Json, seed: int) -> Json:
    """It takes the participant's seat, and is told only what that seat is shown."""
    exercise = EXERCISES[start["kind"]](start | {"at": 0.0})
    (table,), secret = exercise.tables, exercise.secret
    learner = make_learner(DEFAULT_LEARNER, seed)
    if exercise.fixed_layout:
        _solve(table, secret, learner, exercise.counterexamples)
    else:
        player = LearnerPlayer(learner, seed)
        while table.played and not table.is_finished():
            move = player.move(table.played.view(0), table.played.legal(0))
            _make(move, table, secret, explain=False)
    exercise.stop(for_good=True)
    return {
        "layout": str(table.layout_for(PARTICIPANT)),
        "plays": len(table.tests[PARTICIPANT]),
        "guesses": [guess.to_json() for guess in table.guesses[PARTICIPANT]],
        "found": table.found(PARTICIPANT),
        "score": table.standings({PARTICIPANT: DEFAULT_LEARNER})[0].score,
    }


def _solve(table: Table, secret: Rule, learner: Learner, explain: bool) -> None:
    """A puzzle: it guesses its best hypothesis until one is right."""
    for _ in range(MOST_PUZZLE_GUESSES):
        layout = table.layout_for(PARTICIPANT)
        if table.is_finished() or not (best := learner.hypotheses(layout, 1)):
            return
        _make(Guess(str(best[0].rule)), table, secret, explain)
        learner = learner.ruling_out(best[0].rule, layout)


def _make(move: Move, table: Table, secret: Rule, explain: bool) -> None:
    layout = layout_after(move, secret, table.layout_for(PARTICIPANT))
    ruling = None if move.guessed is None else ruling_on(move.guessed, secret, layout, explain)
    table.move(PARTICIPANT, move, ruling, None)
