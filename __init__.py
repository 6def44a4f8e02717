"""Eleusis Lab: rule induction with cards. Only what `__all__` lists is public."""

from .experiments.api import evaluate_records, make_solo_env, run_experiment
from .experiments.reports.results import Results
from .experiments.rounds import play_round
from .grammar.analysis.compare import Comparison, compare
from .grammar.analysis.generate import generate_rules
from .grammar.analysis.simplify import simplify
from .grammar.cards import Card
from .grammar.errors import EleusisError, RuleError
from .grammar.layout import Layout
from .grammar.library import list_rules, load_rule
from .grammar.rule import Rule, parse_rule
from .inducer.learner import Hypothesis, Learner
from .inducer.learners import make_learner
from .inducer.players import Player
from .oracle.moves import (
    Call,
    Draw,
    Guess,
    Move,
    Pass,
    Place,
    Play,
    PlayString,
    Prophesy,
    ShowHand,
    Tuck,
)
from .oracle.views import (
    DelfyView,
    DominoView,
    EleusisView,
    ExpressView,
    NewEleusisView,
    SoloView,
    View,
)

__all__ = [
    "Call",
    "Card",
    "Comparison",
    "DelfyView",
    "DominoView",
    "Draw",
    "EleusisError",
    "EleusisView",
    "ExpressView",
    "Guess",
    "Hypothesis",
    "Layout",
    "Learner",
    "Move",
    "NewEleusisView",
    "Pass",
    "Place",
    "Play",
    "PlayString",
    "Player",
    "Prophesy",
    "Results",
    "Rule",
    "RuleError",
    "ShowHand",
    "SoloView",
    "Tuck",
    "View",
    "compare",
    "evaluate_records",
    "generate_rules",
    "list_rules",
    "load_rule",
    "make_learner",
    "make_solo_env",
    "parse_rule",
    "play_round",
    "run_experiment",
    "simplify",
]
