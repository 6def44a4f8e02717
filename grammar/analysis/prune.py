"""Finds the parts of a rule that never matter, by taking each out and comparing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import RuleError
from ..language import syntax as s
from ..language.syntax import Node
from ..rule import Rule
from .compare import compare_within
from .explore import Budget

_COMPILING = 90  # the work of compiling one node, and of each step that it takes


class Edit(NamedTuple):
    old: Node
    new: Node
    dropped: tuple[Node, ...] = ()


class Rewritten(NamedTuple):
    rule: Rule
    edits: list[Edit]
    exact: bool  # whether every proposal was decided


def rewrite(rule: Rule, propose: Callable[[Rule], Iterable[Edit]], budget: Budget) -> Rewritten:
    """Make each proposed edit that is proved to keep the meaning, until none is left."""
    made: list[Edit] = []
    tried: set[Node] = set()
    exact = True
    while True:
        size = s.size(rule.tree) + rule.compiled.steps + rule.machine.size // 2
        for edit in propose(rule):
            if not budget.spend(size * _COMPILING):
                return Rewritten(rule, made, False)
            tree = s.swap(rule.tree, edit.old, edit.new)
            if tree in tried:
                continue
            tried.add(tree)
            try:
                edited = Rule(tree, rule.header)
            except RuleError:
                continue
            with budget.share(budget.left // 3) as share:
                verdict = compare_within(rule, edited, share).verdict
            exact &= verdict != "undecided"
            if verdict == "equal":
                rule = edited
                made.append(edit)
                break  # and propose anew, for the edited rule
        else:
            return Rewritten(rule, made, exact)


def cuts(rule: Rule) -> Iterator[Edit]:
    """Every way to leave one part out, the larger parts first."""
    for node in s.walk(rule.tree):
        match node:
            case s.Sentences(parts):
                for part, rest in _each_without(parts):
                    yield Edit(node, s.sentences(*rest), (part,))
            case s.Binary(operator, left, right) if operator in s.LOGIC:
                yield Edit(node, left, (right,))
                yield Edit(node, right, (left,))
            case s.If(condition, then, None):
                yield Edit(node, then, (condition,))
            case s.If(condition, then, Node() as otherwise):
                yield Edit(node, then, (condition, otherwise))
                yield Edit(node, otherwise, (condition, then))
                if otherwise != s.TRUE:
                    yield Edit(node, replace(node, otherwise=None), (otherwise,))
            case s.Set(items) if len(items) > 1:
                for item, rest in _each_without(items):
                    yield Edit(node, s.Set(rest), (item,))
            case s.Table(keys, values) if len(keys) > 1:
                rows = zip(_each_without(keys), _each_without(values), strict=True)
                for (key, keys_left), (value, values_left) in rows:
                    row = s.Table((key,), (value,))
                    yield Edit(node, replace(node, keys=keys_left, values=values_left), (row,))


def _each_without(parts: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """From the end, so that of two parts that say the same the second is the idle one."""
    for place in reversed(range(len(parts))):
        yield parts[place], parts[:place] + parts[place + 1 :]
