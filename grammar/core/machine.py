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
    """Runs a verdict along a layout. Several verdicts may share one machine, to be compared.

    A state holds only what the rule reads: here, whether the last card was a queen.

    >>> machine = parse_rule("if last is queen then card is red").machine
    >>> state = machine.step(machine.start, Accepted(Card.parse("QS")))
    >>> state, machine.mask(state).bit_count()
    (((1,),), 26)
    >>> state == machine.state(Layout.parse("2C 7D QH"))
    True
    """

    def __init__(self, *verdicts: Term) -> None:
        self._verdicts = verdicts
        self._order = ordered(verdicts, MOST_TERMS * len(verdicts))
        self.size = len(self._order)
        self._reads = [term for term in self._order if isinstance(term, Read)]
        registers = [read.source for read in self._reads if isinstance(read.source, Register)]
        cap = caps(self._order, verdicts)
        self.registers: list[Register] = [
            replace(r, cap=cap.get(r)) if isinstance(r, Counter) else r for r in registers
        ]
        self._slots: dict[Source, int] = {register: i for i, register in enumerate(registers)}
        self.start: State = tuple(register.start() for register in self.registers)
        self.sees_refusals = Previous() in registers
        # Answers that have been worked out before.
        self._masks: dict[State, Mask] = {}
        self._steps: dict[Hashable, State] = {}
        self._successors: list[dict[Hashable, list[Hashable]]] = [{} for _ in registers]
        # By identity, as equality takes a walk. Holding the layout keeps its id from being reused.
        self._recent: dict[int, tuple[Layout, State]] = {}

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
        for register, own, known in zip(self.registers, state, self._successors, strict=True):
            if own not in known:  # the highest card of a class stands for all of it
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
            """A register varies down the states, and the card in play across the 52 cards."""
            if isinstance(source, Register):
                slot = self._slots[source]
                return np.array([source.read(state[slot]) for state in states], float)[:, None]
            assert isinstance(source, Look)
            return np.array(source.table[:MISSING], float)

        values = evaluate(self._order, {read: reading(read.source) for read in self._reads})
        shape = len(states), MISSING
        accepted = [np.broadcast_to(values[verdict] != 0, shape) for verdict in self._verdicts]
        return list(zip(*((cards @ _BITS).tolist() for cards in accepted), strict=True))

    def state(self, layout: Layout) -> State:
        """The state after a layout: one step, if the layout before it was asked about lately."""
        recent = self._recent
        if known := recent.get(id(layout)):
            return known[1]
        # Go back to a layout whose state is known, then step forward again.
        pending: list[tuple[Layout, Event]] = []
        earlier = layout
        while (known := recent.get(id(earlier))) is None and (link := last_step(earlier)):
            pending.append(link)
            earlier = link[0]
        state = known[1] if known else self.start
        if pending:
            if len(recent) >= _MOST_LAYOUTS:
                recent.clear()
            for _, event in pending[:0:-1]:  # oldest first, all but the latest
                state = self.step(state, event)
            parent, event = pending[0]
            recent[id(parent)] = parent, state  # for the layout's siblings
            state = self.step(state, event)
            recent[id(layout)] = layout, state
        return state
