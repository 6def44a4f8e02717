"""Layouts made by playing at random."""

from collections.abc import Iterator
from random import Random

from ..cards import DECK
from ..compiled_rule import CompiledRule
from ..layout import Layout

_EMPTY = Layout()


def random_turns(
    rule: CompiledRule, rng: Random, turns: int, layout: Layout = _EMPTY
) -> Iterator[Layout]:
    """The layout before each turn and after the last, when every turn tries any of the 52 cards."""
    if not layout.line:
        if not rule.mask(layout):
            return
        layout = layout.play(rng.choice(rule.playable(layout)), True)
    for _ in range(turns):
        yield layout
        card = rng.choice(DECK)
        layout = layout.play(card, rule.accepts(card, layout))
    yield layout


def random_line(
    rule: CompiledRule, rng: Random, cards: int, layout: Layout = _EMPTY
) -> Iterator[Layout]:
    """Longer and longer main lines that the rule allows, until one has no card to follow it."""
    for _ in range(cards):
        playable = rule.playable(layout)
        if not playable:
            return
        yield (layout := layout.play(rng.choice(playable), True))
