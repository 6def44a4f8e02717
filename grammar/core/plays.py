"""The core on many terms and many plays at once, which is how learners use it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from math import inf
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..constraints import Trial
from ..events import Accepted, Event
from ..layout import Layout, last_step
from .operators import OPERATORS, Array
from .registers import MISSING, WHOLE_CARD, Candidate, Look, Register, State
from .terms import Apply, Const, Read, Term, ordered

Rows: TypeAlias = NDArray[np.intp]  # indices into an array

MOST_VALUES = 4_000_000  # worked out at a time
_BATCH = 512  # rows; about what a processor's cache holds
_EVERY_CARD = np.arange(MISSING)[None]


class _Batch(NamedTuple):
    """Terms with the same operator, whose arguments are all ready."""

    operator: str
    sees_card: bool
    rows: Rows
    arguments: Rows  # one line for each argument


class _Kind(NamedTuple):
    operator: str
    sees_card: bool
    arguments: int


class _Applied(NamedTuple):
    kind: _Kind
    row: int
    parts: list[int]  # the rows of its arguments


class _Tables(NamedTuple):
    """Terms that look at one card, each through its table."""

    rows: Rows
    slots: Rows  # the register that holds each table's card
    tables: Array

    @property
    def starts(self) -> Rows:
        """Where each table begins when they are laid end to end."""
        return np.arange(0, self.tables.size, MISSING + 1)[:, None]


class BatchEvaluator:
    """Terms that are evaluated together, with one call of an operator for hundreds of them.

    Every term and part has a row. What does not depend on the card in play is worked out once for
    each layout. All the looks at one card share a register, which holds that whole card.
    """

    def __init__(self, terms: Sequence[Term], precision: type = float) -> None:
        # Sort the rows by how they are worked out.
        order = ordered(terms, inf)
        row = {term: number for number, term in enumerate(order)}
        sees_card = [False] * len(order)
        slots: dict[Register, int] = {}
        plain, looks, candidates, applied = [], [], [], []
        for n, term in enumerate(order):
            if isinstance(term, Apply):
                parts = [row[argument] for argument in term.arguments]
                sees_card[n] = any(sees_card[part] for part in parts)
                applied.append(_Applied(_Kind(term.operator, sees_card[n], len(parts)), n, parts))
            elif isinstance(term, Read) and isinstance(source := term.source, Register):
                if isinstance(source, Look):
                    slot = slots.setdefault(source.through(WHOLE_CARD), len(slots))
                    looks.append((n, slot, source.table))
                else:
                    plain.append((n, slots.setdefault(source, len(slots))))
            elif isinstance(term, Read) and isinstance(term.source, Candidate):
                sees_card[n] = True
                candidates.append((n, 0, term.source.table))

        # Turn each sort into arrays.
        self.registers = list(slots)
        self._outputs = np.array([row[term] for term in terms], np.intp)
        self._sees_card = np.array(sees_card, bool)
        constants = [term.value if isinstance(term, Const) else 0 for term in order]
        self._constants = np.array(constants, precision)
        self._plain = np.array(plain, np.intp).reshape(-1, 2).T  # their rows, and their slots
        self._looks, self._candidates = _tables(looks, precision), _tables(candidates, precision)

        self._use(_scheduled(applied))

    def __len__(self) -> int:
        return len(self._outputs)

    def _use(self, batches: list[_Batch]) -> None:
        self._batches = batches
        # The rows that ignore the card but are needed for each card.
        needed = np.zeros(len(self._sees_card), bool)
        used = [batch.arguments.ravel() for batch in batches if batch.sees_card]
        needed[np.concatenate([self._outputs, *used])] = True
        self._crossing = np.flatnonzero(needed & ~self._sees_card)

    def only(self, outputs: Rows) -> Self:
        """A smaller evaluator, of the terms at those places. It has the same registers."""
        # Keep the outputs and, from the top down, the arguments of all that is kept.
        keep = np.zeros(len(self._sees_card), bool)
        keep[self._outputs[outputs]] = True
        batches: list[_Batch] = []
        for operator, sees_card, rows, arguments in reversed(self._batches):
            if len(some := keep[rows].nonzero()[0]):
                batches.append(_Batch(operator, sees_card, rows[some], arguments.take(some, 1)))
                keep[batches[-1].arguments] = True
        new = np.cumsum(keep) - 1  # the new number of each row that is kept

        def kept(tables: _Tables) -> _Tables:
            some = keep[tables.rows]
            return _Tables(new[tables.rows[some]], tables.slots[some], tables.tables[some])

        small = copy(self)
        small._outputs = new[self._outputs[outputs]]
        small._sees_card, small._constants = self._sees_card[keep], self._constants[keep]
        rows, slots = self._plain[:, keep[self._plain[0]]]
        small._plain = np.stack([new[rows], slots])
        small._looks, small._candidates = kept(self._looks), kept(self._candidates)
        small._use(
            [_Batch(op, sees, new[rows], new[args]) for op, sees, rows, args in reversed(batches)]
        )
        return small

    def start(self) -> State:
        return tuple(register.start() for register in self.registers)

    def step(self, state: State, event: Event) -> State:
        pairs = zip(self.registers, state, strict=True)
        if isinstance(event, Accepted):  # as below, but asked once for all the registers
            card = event.card.index
            return tuple([register.accept(own, card) for register, own in pairs])
        return tuple([register.step(own, event) for register, own in pairs])

    def states(
        self, layouts: Sequence[Layout], known: dict[int, State] | None = None
    ) -> list[State]:
        """What the registers hold after each layout. `known` gives that for some, by their id."""
        found = dict(known or {})
        for layout in layouts:
            # Go back to a layout whose state is known, then step forward again.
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
        return self.from_readings(self.readings(states), cards)

    def readings(self, states: Sequence[State]) -> Array:
        """Registers × states: all that any term needs to know of a layout."""
        read = [[r.read(state[n]) for state in states] for n, r in enumerate(self.registers)]
        return np.array(read, float).reshape(len(self.registers), len(states))

    def from_readings(self, readings: Array, cards: Rows = _EVERY_CARD) -> Array:
        """As `evaluate`, for states that have been read."""
        states = readings.shape[1]
        most = max(1, MOST_VALUES // max(1, len(self._constants) * cards.shape[1]))
        if states > most:  # a block at a time, to bound the memory
            each = np.broadcast_to(cards, (states, cards.shape[1]))
            parts = (slice(first, first + most) for first in range(0, states, most))
            return np.concatenate([self.from_readings(readings[:, p], each[p]) for p in parts], 1)

        # Once for each state: all that ignores the card in play.
        by_state = np.repeat(self._constants[:, None], states, axis=1)
        by_state[self._plain[0]] = readings[self._plain[1]]
        seen = np.where(np.isnan(readings), MISSING, readings).astype(np.intp)[self._looks.slots]
        by_state[self._looks.rows] = self._looks.tables.take(seen + self._looks.starts)
        self._run(by_state, sees_card=False)

        # Once for each state and card: the rest.
        by_card = np.empty((*by_state.shape, cards.shape[1]), by_state.dtype)
        by_card[self._crossing] = by_state[self._crossing, :, None]
        by_card[self._candidates.rows] = self._candidates.tables[:, cards]
        self._run(by_card, sees_card=True)
        return by_card[self._outputs]

    def _run(self, values: Array, sees_card: bool) -> None:
        for operator, with_card, rows, arguments in self._batches:
            if with_card == sees_card:
                values[rows] = OPERATORS[operator].run(*values.take(arguments, axis=0))


def _scheduled(applied: list[_Applied]) -> list[_Batch]:
    """Few batches, as each costs a call. Those that ignore the card come first.

    It takes the term that the longest chain waits for, with all like it that are ready.
    """
    chain = dict.fromkeys((one.row for one in applied), 0)
    users: dict[int, list[_Applied]] = defaultdict(list)
    for one in reversed(applied):
        for part in set(one.parts) & chain.keys():
            chain[part] = max(chain[part], chain[one.row] + 1)
            users[part].append(one)
    waiting = Counter(one.row for some in users.values() for one in some)
    ready = [one for one in applied if not waiting[one.row]]
    batches = []
    while ready:
        kind = max(ready, key=lambda one: (not one.kind.sees_card, chain[one.row])).kind
        now = [one for one in ready if one.kind == kind]
        ready = [one for one in ready if one.kind != kind]
        for user in (user for one in now for user in users[one.row]):
            waiting[user.row] -= 1
            ready += [] if waiting[user.row] else [user]
        found = np.array([[one.row, *one.parts] for one in now], np.intp)
        for some in np.split(found, range(_BATCH, len(found), _BATCH)):
            batches.append(_Batch(kind.operator, kind.sees_card, some[:, 0], some[:, 1:].T.copy()))
    return batches


def _tables(found: list[tuple[int, int, Sequence[int | None]]], precision: type) -> _Tables:
    rows = np.array([row for row, _, _ in found], np.intp)
    slots = np.array([slot for _, slot, _ in found], np.intp)
    tables = np.array([table for _, _, table in found], precision)
    return _Tables(rows, slots, tables.reshape(-1, MISSING + 1))
