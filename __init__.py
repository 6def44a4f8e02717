"""Eleusis Lab: rule induction with cards. Only what `__all__` lists is public."""

from importlib import import_module
from typing import TYPE_CHECKING

# The names load on first use, so that `eleusis --help` does not wait for them.
if TYPE_CHECKING:
    from .experiments.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".experiments.public", __name__), name)

    def __dir__() -> list[str]:
        return __all__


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
    "load_layout",
    "load_rule",
    "make_learner",
    "make_solo_env",
    "parse_rule",
    "play_round",
    "run_experiment",
    "simplify",
]
