"""The core on many plays at once, which is how learners use it."""

from collections.abc import Hashable, Sequence
from math import inf

import numpy as np

from ..constraints import Trial
from ..events import Event
from ..layout import Layout, last_step
from .operators import Array
from .registers import Look, Register, Source
from .terms import Term, evaluate, ordered


class Battery:
    """Many terms, evaluated together so that they share their common parts."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms, self._order = terms, ordered(terms, inf)

    def values(self, trials: Sequence[Trial]) -> Array:
        """A row for each term and a column for each trial. NaN is unknown."""
        steps, stops = _steps([trial.layout for trial in trials])
        cards = [trial.card.index for trial in trials]

        def reading(source: Source) -> Array:
            if isinstance(source, Register):
                held: list[Hashable] = [source.start()]
                for before, event in steps:
                    held.append(source.step(held[before], event))
                return np.array([source.read(held[stop]) for stop in stops], float)
            assert isinstance(source, Look)
            return np.array(source.table, float)[cards]

        values = evaluate(self._order, reading)
        rows = np.empty((len(self._terms), len(trials)))
        for row, term in zip(rows, self._terms, strict=True):
            row[:] = values[term]
        return rows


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
