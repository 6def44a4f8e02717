"""Shows how learners' best hypotheses changed in the course of a round."""

from collections.abc import Mapping
from textwrap import shorten

from ..grammar.layout import Layout
from ..inducer.learner import Learner
from .output import console, say, say_rows, working

_LOOKS = (3, 6, 10, 15, 20, 30, 40)


def percent(probability: float) -> str:
    """Never 0% or 100% for what is merely close."""
    if 0 < probability < 0.01 or probability > 0.99:
        return "<1%" if probability < 0.5 else ">99%"
    return f"{probability:.0%}"


def say_history(layout: Layout, learners: Mapping[str, Learner]) -> None:
    events = layout.events
    looks = [*(plays for plays in _LOOKS if plays < len(events) - 1), len(events) - 1]
    for name, learner in learners.items():
        rows, before = [], None
        with working(f"Asking {name}"):
            for plays in looks:
                for best in learner.hypotheses(Layout.of(events[: plays + 1]), 1):
                    if best.rule != before or plays == looks[-1]:
                        rule = shorten(str(best.rule), 2 * console().width - 50, placeholder=" ...")
                        rows.append((plays, percent(best.probability), rule))
                    before = best.rule
        if rows:
            say()
            say_rows(rows, ("plays", "belief", f"best hypothesis of {name}"), [0, 1])
