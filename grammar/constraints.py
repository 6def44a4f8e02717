"""What a layout says about the rule. Judging and every learner start from here."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import Card
from .errors import require
from .events import Accepted, Event, NoPlay, Refused
from .layout import Layout


class Trial(NamedTuple):
    """A card put to the rule after a layout."""

    layout: Layout
    card: Card


class Constraint(NamedTuple):
    """The rule accepts all of the trials, or not all of them. Only a string has several."""

    trials: Sequence[Trial]
    accepted: bool
    event: Event
    number: int  # which event of the layout it comes from, counting from 1


def constraints(layout: Layout) -> list[Constraint]:
    """All that a layout demands. The starter demands nothing: many dealers turn up any card.

    >>> for constraint in constraints(Layout.parse("5H 6C [(KD 2S)]")):
    ...     trials = [f"{card} after {layout}" for layout, card in constraint.trials]
    ...     print(trials, constraint.accepted)
    ['6C after 5H'] True
    ['KD after 5H 6C', '2S after 5H 6C KD'] False
    """
    found: list[Constraint] = []
    before, started = Layout(), False
    for event in require(layout, Layout).events:
        found += demands(before, event, started)
        before = before.add(event)
        started = started or isinstance(event, Accepted)
    return found


def demands(before: Layout, event: Event, started: bool) -> list[Constraint]:
    """What one event demands. `started` says whether the starter is down."""
    number = len(before) + 1
    match event:
        case Accepted(card):
            return [Constraint((Trial(before, card),), True, event, number)] if started else []
        case Refused(cards):
            return [Constraint(_string(before, cards), False, event, number)]
        case NoPlay(cards):
            return [Constraint((Trial(before, card),), False, event, number) for card in cards]


def _string(layout: Layout, cards: tuple[Card, ...]) -> tuple[Trial, ...]:
    """Each card of a string is tried as if those before it had been accepted."""
    trials = [Trial(layout, cards[0])]
    for card in cards[1:]:
        trials.append(Trial(trials[-1].layout.play(trials[-1].card, True), card))
    return tuple(trials)


def single_plays(layout: Layout) -> tuple[list[Trial], list[bool]]:
    """The trials and their verdicts. Refused strings are left out."""
    singles = [constraint for constraint in constraints(layout) if len(constraint.trials) == 1]
    return [single.trials[0] for single in singles], [single.accepted for single in singles]
