"""A compiled rule: a start state, `step` and `mask`."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..cards import Mask
from ..events import Accepted, Event
from ..layout import Layout, last_step
from .caps import caps
from .operators import SIEVED, Array
from .registers import MISSING, Back, Counter, Look, Previous, Register, State
from .terms import MOST_TERMS, Apply, Read, Term, evaluate, ordered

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

    It counts the `work` that it does, for a search to pay for. The charges are fitted to timings,
    so that a unit takes about as long whatever the rule: a third of a microsecond.
    """

    def __init__(self, *verdicts: Term) -> None:
        self._verdicts = verdicts
        self._order = ordered(verdicts, MOST_TERMS * len(verdicts))
        self.size = len(self._order)
        self._reads = [term for term in self._order if isinstance(term, Read)]
        holders = _holders(self._reads)
        slots = {register: i for i, register in enumerate(dict.fromkeys(holders.values()))}
        self._slots = {read: slots[register] for read, register in holders.items()}
        cap = caps(self._order, verdicts)
        self.registers: list[Register] = [
            replace(r, cap=cap.get(r)) if isinstance(r, Counter) else r for r in slots
        ]
        self.start: State = tuple(register.start() for register in self.registers)
        self.sees_refusals = Previous() in slots
        self.weight = sum(map(_weight, self._order))
        self.work = 100 + 15 * self.size
        # The work of making a state, or of hashing one. It stands for the memory too.
        self._state_work = len(slots) + sum(register.width for register in slots) // 4
        # Answers that have been worked out before.
        self._masks: dict[State, Mask] = {}
        self._steps: dict[Hashable, State] = {}
        self._successors: list[dict[Hashable, list[Hashable]]] = [{} for _ in slots]
        # By identity, as equality takes a walk. Holding the layout keeps its id from being reused.
        self._recent: dict[int, tuple[Layout, State]] = {}

    def step(self, state: State, event: Event) -> State:
        key = state, event.card.index if isinstance(event, Accepted) else type(event)
        self.work += 5 + 2 * self._state_work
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
        self.work += 10 * len(self.registers)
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
                self.work += 1 + len(self.classes) * (14 + register.width) // 8
            rows.append(known[own])
        self.work += 20 + self._state_work * (12 + len(self.classes)) * 2 // 25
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
        """For each state, the mask of each verdict."""
        return self.masks_in(self.values(states), len(states))

    @property
    def batch(self) -> int:
        """So many states at a time keep the values small, and the overhead too."""
        return max(1, min(1024, 50_000 // self.size))

    def values(self, states: Sequence[State]) -> dict[Term, Array]:
        """The value of every term, in a row for each state and a column for each card."""

        def reading(read: Read) -> Array:
            """A register varies down the states, and the card in play across the 52 cards."""
            if isinstance(source := read.source, Register):
                slot = self._slots[read]
                return np.array([source.read(state[slot]) for state in states], float)[:, None]
            assert isinstance(source, Look)
            return np.array(source.table[:MISSING], float)

        self.work += (
            150 + 11 * self.weight + len(states) * (1 + len(self._reads) // 2 + self.weight // 3)
        )
        return evaluate(self._order, {read: reading(read) for read in self._reads})

    def masks_in(self, values: dict[Term, Array], states: int) -> list[tuple[Mask, ...]]:
        """From the `values` of so many states. A verdict that is unknown accepts."""
        false = np.zeros((states, MISSING))  # it gives a verdict its full shape
        accepted = [values[verdict] != false for verdict in self._verdicts]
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


def _holders(reads: Sequence[Read]) -> dict[Read, Register]:
    """The register that holds what is read. The cards of a window share the deepest."""
    backs = [read.source for read in reads if isinstance(read.source, Back)]
    deepest = {back.table: back for back in sorted(backs, key=lambda back: back.depth)}
    return {
        read: deepest[read.source.table] if isinstance(read.source, Back) else read.source
        for read in reads
        if isinstance(read.source, Register)
    }


def _weight(term: Term) -> int:
    """What it takes to work a term out, where a sum or a comparison takes 1."""
    if not isinstance(term, Apply):
        return 1
    if term.operator == "prime":
        return 3 if term.arguments[0].bounds[1] < SIEVED else 500
    return 3 if term.operator in ("mod", "div", "gcd") else max(1, len(term.arguments) - 1)
