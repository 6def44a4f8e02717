"""A compiled rule: a start state, `step` and `mask`."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..cards import Mask
from ..events import Accepted, Event
from ..layout import Layout, last_step
from .caps import caps
from .operators import Array
from .registers import MISSING, Counter, Look, Previous, Register, Source, State
from .terms import MOST_TERMS, Read, Term, evaluate, ordered

_BITS = 1 << np.arange(MISSING, dtype=np.int64)
_MOST_REMEMBERED, _MOST_LAYOUTS = 20_000, 512


class Machine:
    """Runs a verdict along a layout. Several verdicts may share one machine, to be compared."""

    def __init__(self, *verdicts: Term) -> None:
        self._verdicts = verdicts
        self._order = ordered(verdicts, MOST_TERMS * len(verdicts))
        sources = [term.source for term in self._order if isinstance(term, Read)]
        registers = [source for source in sources if isinstance(source, Register)]
        cap = caps(self._order, verdicts)
        self.registers: list[Register] = [
            replace(r, cap=cap.get(r)) if isinstance(r, Counter) else r for r in registers
        ]
        self._slots: dict[Source, int] = {register: i for i, register in enumerate(registers)}
        self.start: State = tuple(register.start() for register in self.registers)
        self.sees_refusals = Previous() in registers
        self._masks: dict[State, Mask] = {}
        self._steps: dict[Hashable, State] = {}
        self._rows: list[dict[Hashable, list[Hashable]]] = [{} for _ in registers]
        # By identity, as equality takes a walk. Holding the layout keeps its id from being reused.
        self._recent: dict[int, tuple[Layout, State]] = {}

    @property
    def size(self) -> int:
        return len(self._order)

    def step(self, state: State, event: Event) -> State:
        key = state, event.card.index if isinstance(event, Accepted) else type(event)
        after = self._steps.get(key)
        if after is None:
            if len(self._steps) >= _MOST_REMEMBERED:
                self._steps.clear()
            pairs = zip(self.registers, state, strict=True)
            after = self._steps[key] = tuple([r.step(own, event) for r, own in pairs])
        return after

    @cached_property
    def classes(self) -> list[Mask]:
        """The sets of cards that no register tells apart."""
        alike: dict[Hashable, Mask] = {}
        for card in range(MISSING):
            seen = tuple(register.sees(card) for register in self.registers)
            alike[seen] = alike.get(seen, 0) | 1 << card
        return list(alike.values())

    def successors(self, state: State) -> Iterable[State]:
        """The state after accepting a card of each class."""
        rows = []
        for register, own, known in zip(self.registers, state, self._rows, strict=True):
            if own not in known:
                known[own] = [register.accept(own, c.bit_length() - 1) for c in self.classes]
            rows.append(known[own])
        return zip(*rows, strict=True) if rows else [state]

    def mask(self, state: State) -> Mask:
        """The cards that the first verdict accepts next."""
        mask = self._masks.get(state)
        if mask is None:
            if len(self._masks) >= _MOST_REMEMBERED:
                self._masks.clear()
            mask = self._masks[state] = self.masks([state])[0][0]
        return mask

    def masks(self, states: Sequence[State]) -> list[tuple[Mask, ...]]:
        """For each state, the mask of each verdict. A verdict that is unknown accepts."""

        def reading(source: Source) -> Array:
            if isinstance(source, Register):
                slot = self._slots[source]
                return np.array([source.read(state[slot]) for state in states], float)[:, None]
            assert isinstance(source, Look)
            return np.array(source.table[:MISSING], float)

        values = evaluate(self._order, reading)
        shape = len(states), MISSING
        accepted = [np.broadcast_to(values[verdict] != 0, shape) for verdict in self._verdicts]
        return list(zip(*((cards @ _BITS).tolist() for cards in accepted), strict=True))

    def state(self, layout: Layout) -> State:
        """The state after a layout: one step, if the layout before it was asked about lately."""
        recent = self._recent
        if known := recent.get(id(layout)):
            return known[1]
        pending: list[tuple[Layout, Event]] = []
        earlier = layout
        while (known := recent.get(id(earlier))) is None and (link := last_step(earlier)):
            pending.append(link)
            earlier = link[0]
        state = known[1] if known else self.start
        if pending:
            if len(recent) >= _MOST_LAYOUTS:
                recent.clear()
            for _, event in pending[:0:-1]:
                state = self.step(state, event)
            parent, event = pending[0]
            recent[id(parent)] = parent, state  # for the layout's siblings
            state = self.step(state, event)
            recent[id(layout)] = layout, state
        return state
