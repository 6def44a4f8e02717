"""What a rule reads: the card in play, and registers that remember the line.

A `Table` holds what the rule wants to know about each of the 52 cards, and in a 53rd place what
it makes of a card that is not there. Registers store entries of tables, never cards, so a rule
that asks whether the last card was a queen remembers one bit. None means unknown.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from ..events import Accepted, Event, Refused
from ..layout import LONGEST_LAYOUT
from .operators import OPERATORS, Array, Bounds

Reading: TypeAlias = int | None
Table: TypeAlias = tuple[Reading, ...]
State: TypeAlias = tuple[Hashable, ...]  # the contents of each register of a machine

MISSING = 52  # the place in a table for a card that is not there, and so the number of cards
WHOLE_CARD: Table = (*range(52), None)


def readings_of(array: Array) -> Table:
    """An array as a table. Only NaN differs from itself."""
    return tuple([None if value != value else int(value) for value in np.ravel(array).tolist()])


def _bounds(table: Table) -> Bounds:
    known = [value for value in table if value is not None] or [0]
    return min(known), max(known)


class Source(ABC):
    """Anything that a rule reads. Sources are values: equal ones are shared."""

    @abstractmethod
    def bounds(self) -> Bounds: ...


@dataclass(frozen=True)
class Look(Source):
    """A look at one card through a table: the last card's colour, the starter's rank."""

    table: Table

    def bounds(self) -> Bounds:
        return _bounds(self.table)

    def through(self, table: Table) -> Self:
        """The same card, seen through another table."""
        return replace(self, table=table)


@dataclass(frozen=True)
class Candidate(Look):
    """The card being played."""


@dataclass(frozen=True)
class It(Look):
    """`it`: a placeholder for some card, which is always filled in before a rule runs."""


class Register(Source):
    """A small state machine. What it holds is hashable, and `read` turns that into a number."""

    @abstractmethod
    def start(self) -> Hashable: ...

    @abstractmethod
    def accept(self, contents: Any, card: int) -> Hashable: ...

    def refuse(self, contents: Hashable) -> Hashable:
        return contents

    def read(self, contents: Any) -> Reading:
        return contents

    def sees(self, card: int) -> Hashable:
        """Cards that look the same here have the same effect."""
        return None

    @property
    def width(self) -> int:
        """How many numbers it holds."""
        return 1

    def step(self, contents: Hashable, event: Event) -> Hashable:
        if isinstance(event, Accepted):
            return self.accept(contents, event.card.index)
        return self.refuse(contents) if isinstance(event, Refused) else contents


@dataclass(frozen=True)
class TableRegister(Register):
    """Takes in what one table says about each accepted card."""

    table: Table

    def sees(self, card: int) -> Hashable:
        return self.table[card]


@dataclass(frozen=True)
class Back(Look, TableRegister):
    """`line[-depth]`. It holds the readings of the last `depth` cards, oldest first.

    It can also read from a deeper register with the same table, so a window needs only one.
    """

    depth: int

    @property
    def width(self) -> int:
        return self.depth

    def start(self) -> Table:
        return (self.table[MISSING],) * self.depth

    def accept(self, contents: Table, card: int) -> Table:
        return (*contents[1:], self.table[card])

    def read(self, contents: Table) -> Reading:
        return contents[-self.depth]


@dataclass(frozen=True)
class Nth(Look, TableRegister):
    """`line[position]`. It holds how many cards are still to come, and the reading."""

    position: int

    def start(self) -> tuple[int, Reading]:
        return self.position, self.table[MISSING]

    def accept(self, contents: tuple[int, Reading], card: int) -> tuple[int, Reading]:
        to_come, reading = contents
        return max(to_come - 1, 0), self.table[card] if to_come == 1 else reading

    def read(self, contents: tuple[int, Reading]) -> Reading:
        return contents[1]


@dataclass(frozen=True)
class Latest(Look, Register):
    """The last card that passed a test."""

    test: Table

    def start(self) -> Reading:
        return self.table[MISSING]

    def accept(self, contents: Reading, card: int) -> Reading:
        if self.test[card] == 0:
            return contents
        return self.table[card if self.test[card] else MISSING]

    def sees(self, card: int) -> Hashable:
        return self.test[card], self.table[card] if self.test[card] else None


class Cap(NamedTuple):
    """From `threshold` up, only a counter's remainder by `period` matters."""

    threshold: int
    period: int


@dataclass(frozen=True)
class Counter(TableRegister):
    """The total of a table over the line. With `resets`, a 0 starts it again: a run."""

    resets: bool = False
    cap: Cap | None = None

    def bounds(self) -> Bounds:
        low, high = _bounds(self.table)
        return min(low, 0) * LONGEST_LAYOUT, max(high, 0) * LONGEST_LAYOUT

    def start(self) -> Reading:
        return 0

    def accept(self, contents: Reading, card: int) -> Reading:
        gain = self.table[card]
        if self.resets and gain == 0:
            return 0
        if contents is None or gain is None:
            return None
        total = contents + gain
        if self.cap is None or 0 <= total < self.cap.threshold:
            return total
        return self.cap.threshold + (total - self.cap.threshold) % self.cap.period


@dataclass(frozen=True)
class Fold(TableRegister):
    """A table folded over the line with max, min, and or or."""

    operator: str

    def bounds(self) -> Bounds:
        return (0, 1) if self.operator in ("and", "or") else _bounds(self.table)

    def start(self) -> Reading:
        low, high = self.bounds()
        return high if self.operator in ("and", "min") else low

    def accept(self, contents: Reading, card: int) -> Reading:
        return _fold(self.operator, contents, self.table[card])


@cache
def _fold(operator: str, a: Reading, b: Reading) -> Reading:
    return readings_of(OPERATORS[operator].run(*np.array([a, b], float)))[0]


@dataclass(frozen=True)
class Phases(TableRegister):
    """The steps of a repeating pattern that may come next, as bits.

    The table gives the steps that each card fits. A card that breaks the pattern enters it anew.
    """

    length: int

    def bounds(self) -> Bounds:
        return 0, self.start()

    def start(self) -> int:
        return (1 << self.length) - 1  # every step

    def accept(self, contents: int, card: int) -> int:
        fits = self.table[card] or 0
        taken = (contents & fits) or fits or self.start()
        # Move each on by one step, and the last one round to the first.
        return (taken << 1 | taken >> (self.length - 1)) & self.start()


@dataclass(frozen=True)
class Previous(Register):
    """Whether the previous play was accepted. The starter counts as accepted."""

    def bounds(self) -> Bounds:
        return 0, 1

    def start(self) -> Reading:
        return None

    def accept(self, contents: Reading, card: int) -> Reading:
        return 1

    def refuse(self, contents: Hashable) -> Reading:
        return None if contents is None else 0
