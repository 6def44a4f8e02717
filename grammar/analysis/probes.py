"""Looks for a layout on which two rules differ, where there are too many states to visit all.

Random play finds the differences that are common. The rest hide behind a test that almost never
holds, or almost never fails: six equal ranks, an extreme sum, a far position. So a few random lines
show which tests those are, and each becomes a *goal* for two kinds of probe:

- `_steered` plays, turn by turn, the card that comes nearest to the goal (`nearness.py`).
- `_repeating` plays the same few cards round and round, which is a cheap way to go far. Where
  it first meets a goal, `_around` tries other ways to play the last few cards.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, cycle, islice
from math import inf
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cards import ALL, Mask, cards_in
from ..core.machine import Machine
from ..core.registers import MISSING, Latest, Register, TableRegister
from ..core.terms import Read, Term, ordered
from ..events import ACCEPTED, REFUSED, Accepted, Event, Refused, cards_of
from ..layout import LONGEST_LAYOUT, Layout, last_step
from .explore import Budget, example_card
from .nearness import distances, is_test
from .walks import Position, random_games

_GAMES, _TURNS = 20, 62  # of random play; that fills the widest window
_PATIENCE = 8  # turns of steering that bring the goal no nearer, beyond those that fill its window
# Many short lines, which can each try something else, and then a few long ones.
_LENGTHS = [*[128] * 10, *[1024] * 3, LONGEST_LAYOUT]
_LONGEST_LOOP, _NEW_LOOP = 26, 0.2  # its cards, and the chance of leaving one that still fits
_MOST_DETOURS = 4  # goals for `_around`; a long chain of tests has enough to use up the budget
_TAKEN_BACK, _OTHER_WAYS = 4, 300  # the plays that `_around` takes back, and its tries at them
_PLAYING = 8  # the work of picking a card and laying it

# For each card, how much a probe likes it. It decides among cards that are otherwise as good.
_Taste: TypeAlias = Sequence[float]


class _Goal(NamedTuple):
    test: Term
    holds: bool


def find_difference(a: Term, b: Term, after: Layout, budget: Budget) -> Layout | None:
    """A layout that can follow `after`, with a card on which the two verdicts then differ."""
    met = _Prober(a, b, after).positions(budget)
    return next((layout for layout, _, (one, other) in met if one != other), None)


class _Prober:
    def __init__(self, a: Term, b: Term, after: Layout) -> None:
        self.verdicts, self.machine, self.rng = (a, b), Machine(a, b), Random(0)
        self.start = Position.after(after, self.machine)

    def positions(self, budget: Budget) -> Iterator[Position]:
        """All that the probes meet, until the budget is spent."""
        machine, met = self.machine, [self.start]
        with budget.share(budget.left // 4) as part:
            for refusals in {False, machine.sees_refusals}:
                starts = [self.start] * _GAMES
                met += random_games(machine, starts, self.rng, _TURNS, refusals, part)
        yield from met
        goals = self._rare_goals(met)
        with budget.share(budget.left // 3) as part:
            for goal in cycle(goals):
                if not part.pay(machine, machine.size):
                    break
                yield from self._steered(goal, self._taste(goal), part)
        unmet = goals[:_MOST_DETOURS]
        for length, goal in zip(_LENGTHS, cycle(goals[:3]), strict=False):
            yield from self._repeating(self._taste(goal), length, unmet, budget)

    def _rare_goals(self, met: Sequence[Position]) -> list[_Goal]:
        """The outcomes of tests that were never met, the outermost first; or else the rarest."""
        sample = self.rng.sample(met, min(len(met), self.machine.batch))
        values = self.machine.values([position.state for position in sample])
        tests = [term for term in reversed(ordered(self.verdicts, inf)) if is_test(term)]
        goals = [_Goal(test, holds) for test in tests for holds in (True, False)]
        shares = {goal: float(np.mean(values[goal.test] == goal.holds)) for goal in goals}
        return [goal for goal in goals if not shares[goal]] or sorted(goals, key=shares.__getitem__)

    def _taste(self, goal: _Goal) -> _Taste:
        """For the high or the low end of something that the goal reads, or for one value of it."""
        read = [r.table for r in _registers(goal) if isinstance(r, TableRegister | Latest)]
        tables = [table for table in read if len(set(table[:MISSING])) > 1] or [(0,) * MISSING]
        table = [value or 0 for value in self.rng.choice(tables)[:MISSING]]
        liked = self.rng.choice([max(table), min(table), self.rng.choice(table)])
        return [-abs(value - liked) for value in table]

    def _plays(self, position: Position, kinds: Sequence[Mask], taste: _Taste) -> list[Event]:
        """Of each kind of card, the best liked that fits; and a refusal, if the rules see those."""
        if len(position.layout) >= LONGEST_LAYOUT:
            return []
        mask, plays = position.masks[0], list[Event]()
        for fitting in filter(None, (kind & mask for kind in kinds)):
            card = max(cards_in(fitting), key=lambda card: (taste[card.index], self.rng.random()))
            plays.append(ACCEPTED[card.index])
        latest = last_step(position.layout)  # a second refusal in a row would change nothing
        if (
            self.machine.sees_refusals
            and mask != ALL
            and latest
            and not isinstance(latest[1], Refused)
        ):
            plays.append(REFUSED[example_card(ALL & ~mask, used=0).index])
        return plays

    def _steered(self, goal: _Goal, taste: _Taste, budget: Budget) -> Iterator[Position]:
        machine, position = self.machine, self.start
        parts = ordered([goal.test], inf)
        window = max((register.width for register in _registers(goal)), default=1)
        nearest, idle = inf, 0
        while idle < window + _PATIENCE:
            if not (plays := self._plays(position, machine.classes, taste)):
                return
            layouts = [position.layout.add(play) for play in plays]
            states = [machine.step(position.state, play) for play in plays]
            values = machine.values(states)
            options = list(map(Position, layouts, states, machine.masks_in(values, len(states))))
            yield from options
            # An option is as near as the best card to follow it brings it.
            gaps = np.broadcast_to(distances(parts, values)[goal.holds], (len(states), MISSING))
            liked = [taste[play.card.index] if isinstance(play, Accepted) else 0 for play in plays]
            ranks = zip(gaps.min(axis=1).tolist(), liked, options, strict=True)
            gap, _, position = min(ranks, key=lambda rank: (rank[0], -rank[1], self.rng.random()))
            nearest, idle = min(nearest, gap), 0 if gap < nearest else idle + 1
            if not budget.pay(machine, (8 + len(plays) // 4) * len(parts) + _PLAYING * len(plays)):
                return

    def _repeating(
        self, taste: _Taste, length: int, unmet: list[_Goal], budget: Budget
    ) -> Iterator[Position]:
        """It judges a stretch of the loop at once, and keeps as much of it as the rules allow."""
        machine, position = self.machine, self.start
        end = min(len(position.layout) + length, LONGEST_LAYOUT)
        played: list[Event] = []
        loop = stretch = 0  # how many plays go round, and how many to try next
        while len(position.layout) < end and budget.pay(machine, _PLAYING * (stretch + 4)):
            if stretch:
                plan = list(islice(cycle(played[-loop:]), min(stretch, end - len(position.layout))))
            else:
                plan = self._plays(position, [ALL], taste)[:1]
                loop = self.rng.randint(1, min(len(played) + 1, _LONGEST_LOOP))
            if not plan:
                return
            stretch = min(2 * stretch + 2, machine.batch) if self.rng.random() > _NEW_LOOP else 0
            states = list(accumulate(plan, machine.step, initial=position.state))[1:]
            values = machine.values(states)
            first_met_at = {_first_state(values[goal.test] == goal.holds): goal for goal in unmet}
            steps = zip(plan, states, machine.masks_in(values, len(states)), strict=True)
            for number, (play, state, masks) in enumerate(steps):
                if not _is_verdict_of(position.masks[0], play):
                    stretch = 0
                    break
                played.append(play)
                yield (position := Position(position.layout.add(play), state, masks))
                if number in first_met_at:
                    unmet.remove(first_met_at[number])
                    yield from self._around(position.layout, budget)

    def _around(self, layout: Layout, budget: Budget) -> Iterator[Position]:
        kept = max(len(layout) - _TAKEN_BACK, len(self.start.layout))
        while len(layout) > kept and (step := last_step(layout)):
            layout = step[0]
        starts = [Position.after(layout, self.machine)] * _OTHER_WAYS
        with budget.share(budget.left // 6) as part:
            yield from random_games(self.machine, starts, self.rng, _TAKEN_BACK, False, part)


def _first_state(holds: np.ndarray) -> int | None:
    """The first for which it holds with some card. A row is a state, and a column a card."""
    rows = np.flatnonzero(np.atleast_2d(holds).any(axis=1))
    return int(rows[0]) if len(rows) else None


def _registers(goal: _Goal) -> list[Register]:
    sources = (part.source for part in ordered([goal.test], inf) if isinstance(part, Read))
    return [source for source in sources if isinstance(source, Register)]


def _is_verdict_of(mask: Mask, play: Event) -> bool:
    card = cards_of(play)[0]
    return bool(mask >> card.index & 1) == isinstance(play, Accepted)
