"""How hard a rule is for our learner, which is no measure of how hard it is for people."""

from statistics import median_high
from typing import NamedTuple

from ..grammar.rule import Rule
from ..inducer.registry import make_player
from ..support.seeds import derived_seed
from .rounds import run_round

GAMES, TURNS = 7, 40
MOST_TURNS = {"easy": 8, "medium": 18, "hard": TURNS}


class Difficulty(NamedTuple):
    level: str
    turns: int | None  # the median, if most games were solved
    solved: int


def difficulty(rule: Rule, seed: int) -> Difficulty:
    """From games of Solo: on which turn `bayes` names the rule."""
    turns = [_turns_to_solve(rule, seed, game) for game in range(GAMES)]
    typical = median_high(turns)
    level = next((level for level, most in MOST_TURNS.items() if typical <= most), "very hard")
    solved = sum(taken <= TURNS for taken in turns)
    return Difficulty(level, typical if typical <= TURNS else None, solved)


def _turns_to_solve(rule: Rule, seed: int, game: int) -> int:
    deal, table = derived_seed(seed, "difficulty", game), {"bayes": make_player("bayes", seed)}
    record = run_round("solo", rule, "dealer", table, deal, {"turns": TURNS})
    return len(record.moves) if any(j.right for j in record.judgements) else TURNS + 1
