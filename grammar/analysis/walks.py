"""Layouts made by playing at random."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..cards import ALL, DECK, Mask, cards_in
from ..compiled_rule import CompiledRule
from ..core.machine import Machine
from ..core.registers import State
from ..events import ACCEPTED, REFUSED
from ..layout import LONGEST_LAYOUT, Layout
from .explore import Budget

_EMPTY = Layout()
_PLAYING = 12  # the work of picking a card and laying it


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


class Position(NamedTuple):
    """A layout, with a machine's state after it and the mask of each of its verdicts."""

    layout: Layout
    state: State
    masks: tuple[Mask, ...]

    @staticmethod
    def after(layout: Layout, machine: Machine) -> "Position":
        state = machine.state(layout)
        return Position(layout, state, machine.masks([state])[0])


def random_games(
    machine: Machine,
    positions: Sequence[Position],
    rng: Random,
    turns: int,
    refusals: bool,
    budget: Budget,
) -> Iterator[Position]:
    """A game from each of the positions, turn by turn, for as long as the budget lasts.

    With `refusals` the turns are those of `random_turns`, and otherwise those of `random_line`.
    The games go side by side, since many states take hardly longer to judge than one.
    """
    for _ in range(turns):
        layouts, states = [], []
        for layout, state, (mask, *_) in positions:
            choices = ALL if refusals and layout else mask
            if choices and len(layout) < LONGEST_LAYOUT:
                card = rng.choice(cards_in(choices)).index
                event = (ACCEPTED if mask >> card & 1 else REFUSED)[card]
                layouts.append(layout.add(event))
                states.append(machine.step(state, event))
        positions = list(map(Position, layouts, states, machine.masks(states)))
        yield from positions
        if not positions or not budget.pay(machine, _PLAYING * len(positions)):
            return
