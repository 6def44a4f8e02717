"""Where each public name lives. The root's `__all__` lists them."""

# ruff: noqa: F401

from ..grammar.analysis.compare import Comparison, compare
from ..grammar.analysis.generate import generate_rules
from ..grammar.analysis.simplify import simplify
from ..grammar.cards import Card
from ..grammar.errors import EleusisError, RuleError
from ..grammar.layout import Layout
from ..grammar.library import list_rules, load_rule
from ..grammar.rule import Rule, parse_rule
from ..inducer.learner import Hypothesis, Learner
from ..inducer.learners import make_learner
from ..inducer.players import Player
from ..oracle.layout_files import load_layout
from ..oracle.moves import (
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
from ..oracle.views import (
    DelfyView,
    DominoView,
    EleusisView,
    ExpressView,
    NewEleusisView,
    SoloView,
    View,
)
from .api import evaluate_records, make_solo_env, run_experiment
from .reports.results import Results
from .rounds import play_round
