"""The situations that a rule tells apart, each with the cards that it accepts there."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from math import inf
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from ...grammar.analysis.explore import BUDGET, Budget, Exploration
from ...grammar.analysis.walks import Position, random_games
from ...grammar.cards import Mask
from ...grammar.core.machine import Machine
from ...grammar.core.registers import State, readings_of
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from .questions import Answer, Question

_MOST_STATES = 12_000
_WALKS, _WALK_LENGTH = 20, 104

# The answers that a row allows for each question, and the cards that it accepts.
Row: TypeAlias = tuple[tuple[frozenset[Answer], ...], Mask]


class Situations(NamedTuple):
    """Every row is right, since the answers settle the verdict. Unless `complete`, some lack."""

    rows: list[Row]
    complete: bool


def situations(rule: Rule, questions: Sequence[Question]) -> Situations:
    terms = [term for question in questions for term in question.terms]
    machine = Machine(rule.compiled.verdict, *terms)
    states, complete = _states_in_play(machine)
    found: dict[tuple[Answer, ...], Mask] = {}
    for start in range(0, len(states), machine.batch):
        batch = states[start : start + machine.batch]
        values = machine.values(batch)
        readings = {term: readings_of(np.resize(values[term], len(batch))) for term in terms}
        for n, (cards, *_) in enumerate(machine.masks_in(values, len(batch))):
            found[tuple(tuple(readings[t][n] for t in one.terms) for one in questions)] = cards

    rows: list[Row] = [
        (tuple(frozenset([answer]) for answer in answers), found[answers])
        for answers in sorted(found, key=_unknown_last)
    ]
    for column in reversed(range(len(questions))):
        rows = _joined(rows, column)
    return Situations(rows, complete)


def _states_in_play(machine: Machine) -> tuple[list[State], bool]:
    """Those after the starter, and whether they are all. If not, random play adds far ones."""
    search = Exploration(machine, Layout(), Budget(BUDGET // 8))
    states = [search.states[number] for number, _ in islice(search, 1, _MOST_STATES)]
    if not search.complete:
        starts = [Position.after(Layout(), machine)] * _WALKS
        for refusals in (False, True):
            budget = Budget(BUDGET // 30)
            games = random_games(machine, starts, Random(0), _WALK_LENGTH, refusals, budget)
            states += [position.state for position in games]
    return list(dict.fromkeys(states)), search.complete


def _unknown_last(answers: Sequence[Answer]) -> list[float]:
    return [inf if value is None else value for answer in answers for value in answer]


def _joined(rows: list[Row], column: int) -> list[Row]:
    """Rows that differ only in this column become one."""
    together: dict[Row, set[Answer]] = defaultdict(set)
    for cells, cards in rows:
        together[(*cells[:column], *cells[column + 1 :]), cards] |= cells[column]
    return [
        ((*others[:column], frozenset(answers), *others[column:]), cards)
        for (others, cards), answers in together.items()
    ]
