"""Visits every state that a rule can reach, nearest first."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from ..cards import ALL, DECK, Card, Mask, mask_of
from ..core.machine import Machine
from ..core.registers import State
from ..events import REFUSED
from ..layout import Layout

BUDGET = 3_000_000
_NEW_STATE = 3  # the work of storing one


@dataclass
class Budget:
    """Work that is left. It counts steps and not seconds, so that an answer never varies."""

    left: int = BUDGET

    def spend(self, work: int) -> bool:
        self.left -= work
        return self.left >= 0


class Exploration:
    """Iterate to get each state's number and masks. The first verdict decides what is played.

    State 0 is `after`. A refusal is that of a single card, so it needs a card that does not fit.
    """

    def __init__(self, machine: Machine, after: Layout, budget: Budget) -> None:
        self.machine, self.after, self.budget = machine, after, budget
        self.states: list[State] = [machine.state(after)]
        self.complete = False
        self.depth = -1  # all layouts with up to this many more plays have been visited
        # Each move between states: from, to, and the cards that make it (negated, if refused).
        self.origins, self.targets, self.cards = array("q"), array("q"), array("q")
        self._first_move = [-1]  # for each state, the move that first reached it
        # The empty layout is like no other, even if the registers cannot tell.
        self._numbers = {self.states[0]: 0} if after.line else {}

    def __iter__(self) -> Iterator[tuple[int, tuple[Mask, ...]]]:
        machine, states = self.machine, self.states
        # What it costs to judge one state and to expand one, and how many are judged at a time.
        registers = len(machine.registers)
        judging = 2 + registers + machine.size // 3
        expanding = 2 + len(machine.classes) * (12 + registers) // 25
        batch = max(1, min(1024, 50_000 // machine.size))
        first = 0
        while first < len(states):
            # Judge a whole level before going beyond it, which costs more.
            playable: list[Mask] = []
            for start in range(first, len(states), batch):
                some = states[start : start + batch]
                if not self.budget.spend(len(some) * judging + machine.size * 8) and start:
                    return
                for number, masks in enumerate(machine.masks(some), start):
                    playable.append(masks[0])
                    yield number, masks
            self.depth += 1
            for number, mask in enumerate(playable, first):
                before = len(states)
                self._expand(number, mask)
                if not self.budget.spend(expanding + _NEW_STATE * (len(states) - before)):
                    return
            first += len(playable)
        self.complete = True

    def _expand(self, number: int, mask: Mask) -> None:
        machine, state = self.machine, self.states[number]
        for alike, successor in zip(machine.classes, machine.successors(state), strict=True):
            if alike & mask:
                self._move(number, successor, alike & mask)
        started = number > 0 or self._numbers.get(state) == 0  # whether the starter is down
        if mask != ALL and machine.sees_refusals and started:
            self._move(number, machine.step(state, REFUSED[0]), -(ALL & ~mask))

    def _move(self, origin: int, state: State, cards: int) -> None:
        target = self._numbers.get(state)
        if target is None:
            target = self._numbers[state] = len(self.states)
            self.states.append(state)
            self._first_move.append(len(self.origins))
        self.origins.append(origin)
        self.targets.append(target)
        self.cards.append(cards)

    def layout_to(self, number: int) -> Layout:
        """A shortest layout that ends in that state."""
        plays = []
        while number:
            move = self._first_move[number]
            plays.append(self.cards[move])
            number = self.origins[move]
        layout = self.after
        used = mask_of(layout.line)
        for cards in reversed(plays):
            card = example_card(abs(cards), used)
            layout = layout.play(card, accepted=cards > 0)
            used |= 1 << card.index
        return layout


def example_card(cards: Mask, used: Mask) -> Card:
    """The first of the cards, and if possible a new one, so that an example suits a real pack."""
    cards = (cards & ~used) or cards
    return DECK[(cards & -cards).bit_length() - 1]  # the lowest bit
