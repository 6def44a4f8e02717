"""The cases that a list of `if` sentences or a table leaves open, where anything goes."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cards import ALL, Card, Mask, cards_in
from ..core.machine import Machine
from ..core.registers import MISSING, Back, Candidate
from ..core.terms import FALSE, Term, apply, fold, look_of
from ..language import syntax as s
from ..language.kinds import SINGLE, Kind
from ..language.printer import show
from ..layout import Layout
from ..rule import Rule
from .explore import Budget, Exploration


class OpenCase(NamedTuple):
    """A shortest layout and a card for which no `if` applies, or a lookup finds no entry.

    Where that turns only on the last card, or only on the card, all such cards too.
    """

    layout: Layout
    card: Card
    lookup: str
    last_cards: Mask
    cards: Mask


def open_cases(rule: Rule, budget: Budget) -> tuple[list[OpenCase], bool]:
    """The open cases, and whether there are proved to be no others."""
    found, exact = [], True
    # `covered` is false in an open case, and `harmless` is false where that decides the verdict.
    for lookup, covered, harmless in [*_ifs(rule), *_lookups(rule)]:
        if budget.left < 0:
            return found, False
        search = Exploration(Machine(rule.compiled.verdict, harmless), Layout(), budget)
        for number, (_, closed) in search:
            if number and closed != ALL:  # state 0 is before the starter
                layout, card = search.layout_to(number), cards_in(ALL & ~closed)[0]
                look = look_of(covered)
                left = sum(1 << n for n in range(MISSING) if look and look.table[n] == 0)
                last_cards = left if isinstance(look, Back) and look.depth == 1 else 0
                cards = left if isinstance(look, Candidate) else 0
                found.append(OpenCase(layout, card, lookup, last_cards, cards))
                break
        else:
            exact &= search.complete
    return found, exact


def open_conditions(sentence: s.Node | None) -> list[s.Node]:
    """The conditions of an `if` and its `else if`s, unless a last `else` takes the rest."""
    found = []
    while isinstance(sentence, s.If):
        found.append(sentence.condition)
        sentence = sentence.otherwise
    return found if sentence is None else []


def _ifs(rule: Rule) -> Iterator[tuple[str, Term, Term]]:
    cases = [open_conditions(part) for part in s.statements(rule.tree) if isinstance(part, s.If)]
    if cases and all(cases):
        covered = fold("or", (rule.compiled.values[id(t)].term for case in cases for t in case))
        yield "", covered, covered


def _lookups(rule: Rule) -> Iterator[tuple[str, Term, Term]]:
    """A key that is known but has no entry; it matters if it leaves the whole rule unknown."""
    values = rule.compiled.values
    lets = [part for part in s.statements(rule.tree) if isinstance(part, s.Let)]
    tables = {let.name for let in lets if values[id(let.value)].kind is Kind.TABLE}
    for node in s.walk(rule.tree):
        if isinstance(node, s.Index) and values[id(node.subject)].kind is not Kind.LINE:
            key = values[id(node.key)]
        elif isinstance(node, s.Attribute) and node.name in tables:
            key = values[id(node.subject)]
        else:
            continue
        entry = values[id(node)]
        if key.kind in SINGLE and not entry.about_it:
            covered = apply("or", apply("not", _known(key.term)), _known(entry.term))
            yield show(node), covered, apply("or", covered, _known(rule.compiled.verdict))


def _known(term: Term) -> Term:
    return apply("known or", apply("==", term, term), FALSE)
