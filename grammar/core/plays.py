"""The core on many terms and many plays at once, which is how learners use it."""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from math import inf
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..constraints import Trial
from ..events import Event
from ..layout import Layout, last_step
from .operators import OPERATORS, Array
from .registers import MISSING, WHOLE_CARD, Candidate, Look, Register, State
from .terms import Apply, Const, Read, Term, ordered

Rows: TypeAlias = NDArray[np.intp]

MOST_VALUES = 4_000_000  # worked out at a time
_BATCH = 512  # rows; about what a processor's cache holds
_EVERY_CARD = np.arange(MISSING)[None]


class _Batch(NamedTuple):
    """Terms with the same operator, whose arguments are all ready."""

    operator: str
    sees_card: bool
    rows: Rows
    arguments: Rows  # one line for each argument


class _Tables(NamedTuple):
    rows: Rows
    keys: Rows  # the register that holds each table's card
    tables: Array


class BatchEvaluator:
    """Terms that are evaluated together, with one call of an operator for hundreds of them.

    Every term and part has a row. What does not depend on the card in play is worked out once for
    each layout. All the looks at one card share a register, which holds that whole card.
    """

    def __init__(self, terms: Sequence[Term], precision: type = float) -> None:
        order = ordered(terms, inf)
        row = {term: number for number, term in enumerate(order)}
        depth, sees_card = [0] * len(order), [False] * len(order)
        slots: dict[Register, int] = {}
        plain, looks, candidates, applied = [], [], [], []
        for n, term in enumerate(order):
            if isinstance(term, Apply):
                parts = [row[argument] for argument in term.arguments]
                depth[n] = 1 + max(depth[part] for part in parts)
                sees_card[n] = any(sees_card[part] for part in parts)
                applied.append(((sees_card[n], depth[n], term.operator, len(parts)), n, parts))
            elif isinstance(term, Read) and isinstance(source := term.source, Register):
                if isinstance(source, Look):
                    slot = slots.setdefault(source.through(WHOLE_CARD), len(slots))
                    looks.append((n, slot, source.table))
                else:
                    plain.append((n, slots.setdefault(source, len(slots))))
            elif isinstance(term, Read) and isinstance(term.source, Candidate):
                sees_card[n] = True
                candidates.append((n, 0, term.source.table))
        self.registers = list(slots)
        self._outputs = np.array([row[term] for term in terms], np.intp)
        self._sees_card = np.array(sees_card, bool)
        self._constants = np.array(
            [t.value if isinstance(t, Const) else 0 for t in order], precision
        )
        self._plain = np.array(plain, np.intp).reshape(-1, 2).T
        self._looks, self._candidates = _tables(looks, precision), _tables(candidates, precision)
        self._batches = []
        for (with_card, _, operator, _), group in groupby(sorted(applied), lambda a: a[0]):
            found = np.array([[n, *parts] for _, n, parts in group], np.intp)
            for some in np.split(found, range(_BATCH, len(found), _BATCH)):
                self._batches.append(_Batch(operator, with_card, some[:, 0], some[:, 1:].T.copy()))
        self._bridge = self._find_bridge()

    def _find_bridge(self) -> Rows:
        """The rows that ignore the card but are needed for each card."""
        used = [batch.arguments.ravel() for batch in self._batches if batch.sees_card]
        rows = np.unique(np.concatenate([self._outputs, *used]))
        return rows[~self._sees_card[rows]]

    def only(self, outputs: Rows) -> Self:
        """A smaller evaluator, of the terms at those places. It has the same registers."""
        keep = np.zeros(len(self._sees_card), bool)
        keep[self._outputs[outputs]] = True
        for batch in reversed(self._batches):
            keep[batch.arguments[:, keep[batch.rows]]] = True
        new = np.cumsum(keep) - 1

        def kept(tables: _Tables) -> _Tables:
            some = keep[tables.rows]
            return _Tables(new[tables.rows[some]], tables.keys[some], tables.tables[some])

        small = copy(self)
        small._outputs = new[self._outputs[outputs]]
        small._sees_card, small._constants = self._sees_card[keep], self._constants[keep]
        rows, slots = self._plain[:, keep[self._plain[0]]]
        small._plain = np.stack([new[rows], slots])
        small._looks, small._candidates = kept(self._looks), kept(self._candidates)
        small._batches = [
            batch._replace(rows=new[batch.rows[some]], arguments=new[batch.arguments[:, some]])
            for batch in self._batches
            if (some := keep[batch.rows]).any()
        ]
        small._bridge = small._find_bridge()
        return small

    def start(self) -> State:
        return tuple(register.start() for register in self.registers)

    def step(self, state: State, event: Event) -> State:
        return tuple([r.step(own, event) for r, own in zip(self.registers, state, strict=True)])

    def states(
        self, layouts: Sequence[Layout], known: dict[int, State] | None = None
    ) -> list[State]:
        """What the registers hold after each layout. `known` gives that for some, by their id."""
        found = dict(known or {})
        for layout in layouts:
            pending: list[tuple[Layout, Event]] = []
            while id(layout) not in found and (link := last_step(layout)):
                pending.append((layout, link[1]))
                layout = link[0]
            state = found[id(layout)] = found.get(id(layout)) or self.start()
            for later, event in reversed(pending):
                state = found[id(later)] = self.step(state, event)
        return [found[id(layout)] for layout in layouts]

    def values(self, trials: Sequence[Trial]) -> Array:
        """A row for each term and a column for each trial. NaN is unknown."""
        cards = np.array([[trial.card.index] for trial in trials], np.intp).reshape(-1, 1)
        return self.evaluate(self.states([trial.layout for trial in trials]), cards)[:, :, 0]

    def evaluate(self, states: Sequence[State], cards: Rows = _EVERY_CARD) -> Array:
        """Terms × states × cards. `cards` has one line for all the states, or one for each."""
        most = max(1, MOST_VALUES // max(1, len(self._constants) * cards.shape[1]))
        if len(states) > most:
            each = np.broadcast_to(cards, (len(states), cards.shape[1]))
            parts = (slice(first, first + most) for first in range(0, len(states), most))
            return np.concatenate([self.evaluate(states[p], each[p]) for p in parts], axis=1)
        readings = np.array(
            [[r.read(state[n]) for state in states] for n, r in enumerate(self.registers)], float
        ).reshape(len(self.registers), len(states))
        line = np.repeat(self._constants[:, None], len(states), axis=1)
        line[self._plain[0]] = readings[self._plain[1]]
        rows, keys, tables = self._looks
        seen = np.nan_to_num(readings[keys], nan=MISSING).astype(np.intp)
        line[rows] = np.take_along_axis(tables, seen, axis=1)
        self._run(line, sees_card=False)
        full = np.empty((*line.shape, cards.shape[1]), line.dtype)
        full[self._bridge] = line[self._bridge, :, None]
        full[self._candidates.rows] = self._candidates.tables[:, cards]
        self._run(full, sees_card=True)
        return full[self._outputs]

    def _run(self, values: Array, sees_card: bool) -> None:
        for operator, with_card, rows, arguments in self._batches:
            if with_card == sees_card:
                values[rows] = OPERATORS[operator].run(*values[arguments])


def _tables(found: list[tuple[int, int, Sequence[int | None]]], precision: type) -> _Tables:
    rows, keys = (np.array([entry[part] for entry in found], np.intp) for part in (0, 1))
    return _Tables(rows, keys, np.array([entry[2] for entry in found], precision).reshape(-1, 53))
