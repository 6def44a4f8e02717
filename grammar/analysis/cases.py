"""The cases that a list of `if` sentences leaves open, where anything goes."""

from typing import NamedTuple

from ..cards import ALL, Card, Mask, cards_in
from ..core.machine import Machine
from ..core.registers import MISSING, Back, Candidate
from ..core.terms import fold, look_of
from ..language import syntax as s
from ..layout import Layout
from ..rule import Rule
from .explore import Budget, Exploration


class OpenCase(NamedTuple):
    """A shortest layout and a card for which no `if` applies.

    Where the conditions ask only about the last card, or only about the card, all such cards too.
    """

    layout: Layout
    card: Card
    last_cards: Mask = 0
    cards: Mask = 0


def open_case(rule: Rule, budget: Budget) -> tuple[OpenCase | None, bool]:
    """The open case if there is one, and whether that answer is exact."""
    conditions = [test for part in s.statements(rule.tree) for test in _conditions(part)]
    if not conditions:
        return None, True
    covered = fold("or", (rule.compiled.values[id(test)].term for test in conditions))
    search = Exploration(Machine(rule.compiled.verdict, covered), Layout(), budget)
    for number, (_, applies) in search:
        if number and applies != ALL:
            case = OpenCase(search.layout_to(number), cards_in(ALL & ~applies)[0])
            look = look_of(covered)
            left = sum(1 << card for card in range(MISSING) if look and look.table[card] == 0)
            if isinstance(look, Back) and look.depth == 1:
                return case._replace(last_cards=left), True
            return case._replace(cards=left if isinstance(look, Candidate) else 0), True
    return None, search.complete


def _conditions(sentence: s.Node | None) -> list[s.Node]:
    """The conditions of an `if` and its `else if`s, unless a last `else` takes the rest."""
    found = []
    while isinstance(sentence, s.If):
        found.append(sentence.condition)
        sentence = sentence.otherwise
    return found if sentence is None else []
