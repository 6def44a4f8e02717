"""What a layout says, in the form that the catalogue's evaluator reads."""

from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np

from ...grammar.cards import Card
from ...grammar.constraints import Constraint, demands
from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ...grammar.core.registers import State
from ...grammar.events import Accepted
from ...grammar.layout import Layout, last_step
from ...grammar.space import OPENING
from .catalogue import load_catalogue
from .claims import WORD, Codes, Flags, coded

_LONGEST_STRING = 8  # a longer one says little, and would crowd other plays out of a search
_REMEMBERED = 8


@dataclass(frozen=True, eq=False)
class Evidence:
    """A *verdict* is the dealer's word on one *trial*, or on all the trials of a refused string."""

    layout: Layout
    state: State
    starter: Card | None
    line_length: int
    verdicts: tuple[Constraint, ...]
    accepted: Flags  # for each verdict
    in_opening: Flags  # for each verdict
    starts: Rows  # verdict n has the trials from starts[n] to starts[n + 1]
    readings: Array  # registers × trials
    cards: Rows  # for each trial
    _values: dict[int, Codes] = field(default_factory=dict)

    def values(self, trials: list[int]) -> Codes:
        """Numbers × these trials. In the course of a game, each trial is worked out once."""
        evaluator = load_catalogue().evaluator
        if new := [trial for trial in trials if trial not in self._values]:
            found = evaluator.from_readings(self.readings[:, new], self.cards[new, None])
            self._values.update(zip(new, coded(found[:, :, 0]).T.copy(), strict=True))
        columns = np.array([self._values[trial] for trial in trials], np.uint8)
        return columns.reshape(len(trials), len(evaluator)).T

    def one_word(self, verdicts: Rows | list[int]) -> list[int]:
        """The first of these verdicts, as many as have no more trials than a word has bits."""
        chosen, sizes = np.asarray(verdicts, np.intp), np.diff(self.starts)
        chosen = chosen[sizes[chosen] <= _LONGEST_STRING]
        return sorted(chosen[np.cumsum(sizes[chosen]) <= WORD].tolist())

    def extended(self, layouts: list[Layout]) -> "Evidence":
        """The evidence of the last of these layouts. Each is one event on the one before it."""
        evaluator, starter, length = load_catalogue().evaluator, self.starter, self.line_length
        steps = [step for layout in layouts if (step := last_step(layout))]
        new: list[Constraint] = []
        early: list[bool] = []
        for before, event in steps:
            found = demands(before, event, length > 0)
            new += found
            early += [length <= OPENING] * len(found)
            if isinstance(event, Accepted):
                starter, length = starter or event.card, length + 1
        trials = [trial for verdict in new for trial in verdict.trials]
        *states, state = evaluator.states(
            [*(trial.layout for trial in trials), layouts[-1]], {id(steps[0][0]): self.state}
        )
        sizes = np.array([len(verdict.trials) for verdict in new], np.intp)
        return Evidence(
            layouts[-1],
            state,
            starter,
            length,
            (*self.verdicts, *new),
            np.append(self.accepted, np.array([verdict.accepted for verdict in new], bool)),
            np.append(self.in_opening, np.array(early, bool)),
            np.append(self.starts, self.starts[-1] + np.cumsum(sizes)),
            np.hstack([self.readings, evaluator.readings(states)]),
            np.append(self.cards, np.array([trial.card.index for trial in trials], np.intp)),
            dict(self._values),
        )


_recent: OrderedDict[Layout, Evidence] = OrderedDict()


def evidence_of(layout: Layout) -> Evidence:
    """In the course of a game, this goes on from the evidence of a play or two before."""
    pending, earlier = [], layout
    while (found := _recent.get(earlier)) is None and (link := last_step(earlier)):
        pending.append(earlier)
        earlier = link[0]
    found = found or _no_evidence()
    _recent[layout] = found = found.extended(pending[::-1]) if pending else found
    _recent.move_to_end(layout)
    if len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)
    return found


def _no_evidence() -> Evidence:
    evaluator, flags = load_catalogue().evaluator, np.zeros(0, bool)
    starts, cards = np.zeros(1, np.intp), np.zeros(0, np.intp)
    readings = evaluator.readings([])
    return Evidence(Layout(), evaluator.start(), None, 0, (), flags, flags, starts, readings, cards)
