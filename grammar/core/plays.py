"""The core on many plays at once, which is how learners use it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, partial
from math import inf

import numpy as np

from ..constraints import Trial
from ..events import Event
from ..layout import Layout, last_step
from .operators import Array
from .registers import Look, Register, Source
from .terms import Term, evaluate, ordered

BLOCK = 512


class Battery:
    """Many terms, evaluated together so that they share their common parts."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms, self._order = terms, ordered(terms, inf)

    def values(self, trials: Sequence[Trial]) -> Array:
        """A row for each term and a column for each trial. NaN is unknown."""
        return np.hstack([block for _, block in self.blocks(trials)])

    def blocks(self, trials: Sequence[Trial]) -> Iterator[tuple[slice, Array]]:
        """The same, a few columns at a time, so that a long layout needs no more memory."""
        steps, stops = _steps([trial.layout for trial in trials])
        cards = [trial.card.index for trial in trials]

        @cache
        def readings(register: Register) -> Array:
            held: list[Hashable] = [register.start()]
            for before, event in steps:
                held.append(register.step(held[before], event))
            return np.array([register.read(held[stop]) for stop in stops], float)

        def reading(source: Source, columns: slice) -> Array:
            if isinstance(source, Register):
                return readings(source)[columns]
            assert isinstance(source, Look)
            return np.array(source.table, float)[cards[columns]]

        for first in range(0, len(trials) or 1, BLOCK):
            columns = slice(first, first + BLOCK)
            values = evaluate(self._order, partial(reading, columns=columns))
            rows = np.empty((len(self._terms), len(cards[columns])))
            for row, term in zip(rows, self._terms, strict=True):
                row[:] = values[term]
            yield columns, rows


def _steps(layouts: Sequence[Layout]) -> tuple[list[tuple[int, Event]], list[int]]:
    """Number the layouts and all before them, from 0 for the empty one.

    Returns how each follows from an earlier one, and the numbers of those asked for.
    """
    numbers: dict[int, int] = {}
    steps: list[tuple[int, Event]] = []
    for layout in layouts:
        pending: list[tuple[Layout, Event]] = []
        while id(layout) not in numbers and (link := last_step(layout)):
            pending.append((layout, link[1]))
            layout = link[0]
        before = numbers.get(id(layout), 0)
        for later, event in reversed(pending):
            steps.append((before, event))
            before = numbers[id(later)] = len(steps)
    return steps, [numbers.get(id(layout), 0) for layout in layouts]
