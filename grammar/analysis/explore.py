"""Visits every state that a rule can reach, nearest first."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count

import numpy as np

from ..cards import ALL, DECK, Card, Mask, mask_of
from ..core.machine import Machine
from ..core.registers import State
from ..events import REFUSED
from ..layout import LONGEST_LAYOUT, Layout

BUDGET = 3_000_000
_NEW_STATE = 2  # the work of storing one; a move takes 1


@dataclass
class Budget:
    """Work that is left. It counts steps and not seconds, so that an answer never varies."""

    left: int = BUDGET

    def spend(self, work: int) -> bool:
        self.left -= work
        return self.left >= 0

    def pay(self, machine: Machine, more: int = 0) -> bool:
        """Spend what the machine has done since it was last paid for."""
        work, machine.work = machine.work, 0
        return self.spend(work + more)

    @contextmanager
    def share(self, most: int) -> Iterator["Budget"]:
        """A part for one task, so that it cannot take all. What the task leaves is kept."""
        allowed = min(most, self.left)
        part = Budget(allowed)
        yield part
        self.spend(allowed - part.left)


class Exploration:
    """Iterate to get each state's number and masks. The first verdict decides what is played.

    State 0 is `after`. A refusal is that of a single card, so it needs a card that does not fit.
    With `any_play`, every card may be accepted or refused, as on a table under some other rule.
    """

    def __init__(
        self, machine: Machine, after: Layout, budget: Budget, any_play: bool = False
    ) -> None:
        self.machine, self.after, self.budget, self._any_play = machine, after, budget, any_play
        self.states: list[State] = [machine.state(after)]
        self.complete = False
        self.depth = -1  # all layouts with up to this many more plays have been visited
        # Each move between states: from, to, and the cards that make it (negated, if refused).
        self.origins, self.targets, self.cards = array("q"), array("q"), array("q")
        self._first_move = [-1]  # for each state, the move that first reached it
        # The empty layout is like no other, even if the registers cannot tell.
        numbered = {self.states[0]: 0} if after.line else {}
        # Looking up a new state gives it the next number.
        self._numbers = defaultdict(count(1).__next__, numbered)
        self._accepted_among_classes = lru_cache(4096)(lambda cards: _among(machine.classes, cards))

    def __iter__(self) -> Iterator[tuple[int, tuple[Mask, ...]]]:
        machine, states, first = self.machine, self.states, 0
        while first < len(states):
            # Judge a whole level before going beyond it, which costs more.
            playable: list[Mask] = []
            for start in range(first, len(states), machine.batch):
                if self.budget.left < 0 and start:
                    return
                judged = machine.masks(states[start : start + machine.batch])
                self.budget.pay(machine)
                for number, masks in enumerate(judged, start):
                    playable.append(masks[0])
                    yield number, masks
            self.depth += 1
            if len(self.after) + self.depth + 1 >= LONGEST_LAYOUT:
                return
            for number, mask in enumerate(playable, first):
                known, moves = len(states), len(self.targets)
                self._expand(number, mask)
                storing = _NEW_STATE * (len(states) - known) + len(self.targets) - moves
                if not self.budget.pay(machine, storing):
                    return
            first += len(playable)
        self.complete = True

    def _expand(self, number: int, mask: Mask) -> None:
        machine, state = self.machine, self.states[number]
        accepted, refused = (ALL, ALL) if self._any_play else (mask, ALL & ~mask)
        taken, cards = self._accepted_among_classes(accepted)
        afters = list(compress(machine.successors(state), taken))
        started = number > 0 or self._numbers.get(state) == 0  # whether the starter is down
        if refused and machine.sees_refusals and started:
            afters.append(machine.step(state, REFUSED[0]))
            cards = cards + array("q", [-refused])
        self._store_moves(number, afters, cards)

    def _store_moves(self, origin: int, afters: list[State], cards: "array[int]") -> None:
        """All at once, as this is the inner loop of every search. Most lead to known states."""
        targets = list(map(self._numbers.__getitem__, afters))
        if max(targets, default=0) >= len(self.states):
            for move, (after, target) in enumerate(zip(afters, targets, strict=True)):
                if target == len(self.states):
                    self.states.append(after)
                    self._first_move.append(len(self.targets) + move)
        self.origins += array("q", [origin]) * len(targets)
        self.targets.fromlist(targets)
        self.cards += cards

    def moves(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The origins, the targets and the cards, once the search is over."""
        return np.asarray(self.origins), np.asarray(self.targets), np.asarray(self.cards)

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


def _among(classes: list[Mask], cards: Mask) -> tuple[list[Mask], "array[int]"]:
    """The part of each class that is among the cards, and those parts that are not empty."""
    parts = [alike & cards for alike in classes]
    return parts, array("q", filter(None, parts))


def example_card(cards: Mask, used: Mask) -> Card:
    """The first of the cards, and if possible a new one, so that an example suits a real pack."""
    cards = (cards & ~used) or cards
    return DECK[(cards & -cards).bit_length() - 1]  # the lowest bit
