"""Shows how learners' best hypotheses changed in the course of a round."""

from collections.abc import Iterator, Mapping
from textwrap import shorten

from ..grammar.layout import Layout
from ..inducer.learner import Learner
from ..inducer.players.learner_player import learner_of
from ..inducer.players.player import Player
from ..support.errors import located
from .output import console, say, say_rows, working

_LOOKS = (3, 6, 10, 15, 20, 30, 40)


def percent(probability: float) -> str:
    """Never 0% or 100% for what is merely close."""
    if 0 < probability < 0.01 or probability > 0.99:
        return "<1%" if probability < 0.5 else ">99%"
    return f"{probability:.0%}"


def say_history(layout: Layout, players: Mapping[str, Player]) -> None:
    for name, player in players.items():
        with working(f"Asking {name}"), located(name):
            learner = learner_of(player)
            rows = list(_changes(layout, learner)) if learner else []
        if rows:
            say()
            say_rows(rows, ("plays", "belief", f"best hypothesis of {name}"), [0, 1])


def _changes(layout: Layout, learner: Learner) -> Iterator[tuple[int, str, str]]:
    events, last, before = layout.events, len(layout) - 1, None
    for plays in [*(look for look in _LOOKS if look < last), last]:
        best = next(iter(learner.hypotheses(Layout.of(events[: plays + 1]), 1)), None)
        if best and (best.rule != before or plays == last):
            rule = shorten(str(best.rule), 2 * console().width - 50, placeholder=" ...")
            yield plays, percent(best.probability), rule
            before = best.rule
