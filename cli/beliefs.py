"""Shows how learners' best hypotheses changed in the course of a round."""

from collections.abc import Iterator, Mapping

from ..grammar.analysis.reads import depends_on
from ..grammar.language.english import listed
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..inducer.bayes.nearest import is_short, is_worth_showing
from ..inducer.learner import Hypothesis, Learner
from ..inducer.players.learner_player import learner_of
from ..inducer.players.player import Player
from ..support.errors import located
from .output import say, say_rows, working

_LOOKS = (3, 6, 10, 15, 20, 30, 40)
_WORTH_READING = 0.05  # the belief at which even a long rule is shown


def percent(probability: float) -> str:
    """Never 0% or 100% for what is merely close."""
    if 0 < probability < 0.01 or probability > 0.99:
        return "<1%" if probability < 0.5 else ">99%"
    return f"{probability:.0%}"


def is_readable(rule: Rule, belief: float) -> bool:
    """A long rule that even its learner doubts is a table that happens to fit."""
    return is_short(rule) or belief >= _WORTH_READING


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
        then = Layout.of(events[: plays + 1])
        for best in learner.hypotheses(then, 1)[:1]:
            if (said := _in_brief(best, then)) != before or plays == last:
                yield plays, percent(best.probability), said
                before = said


def _in_brief(best: Hypothesis, layout: Layout) -> str:
    rule = best.rule
    if not best.probability and rule.contradictions(layout):
        return (
            f"(none fits; the nearest is {rule})"
            if is_worth_showing(rule, layout)
            else "(none fits)"
        )
    if is_short(rule):
        return str(rule)
    watched = depends_on(rule)
    return f"(a long rule, on {listed([*watched[:2], 'more'] if len(watched) > 2 else watched)})"
