"""How hard a rule is for our learner, which is no measure of how hard it is for people."""

from statistics import median_high
from typing import NamedTuple

from ..grammar.rule import Rule
from ..support.seeds import derived_seed
from .benchmark import Deal, play_deal

GAMES, TURNS = 7, 40
MOST_TURNS = {"easy": 8, "medium": 18, "hard": TURNS}


class Difficulty(NamedTuple):
    level: str
    turns: int | None  # the median, if most games were solved
    solved: int


def difficulty(rule: Rule, seed: int) -> Difficulty:
    """From games of Solo: on which turn `bayes` names the rule."""
    deals = (Deal("", rule, game, derived_seed(seed, "difficulty", game)) for game in range(GAMES))
    records = [play_deal("bayes", seed, {"turns": TURNS}, deal).record for deal in deals]
    turns = [len(r.moves) if any(j.right for j in r.judgements) else TURNS + 1 for r in records]
    typical = median_high(turns)
    level = next((level for level, most in MOST_TURNS.items() if typical <= most), "very hard")
    solved = sum(taken <= TURNS for taken in turns)
    return Difficulty(level, typical if typical <= TURNS else None, solved)
